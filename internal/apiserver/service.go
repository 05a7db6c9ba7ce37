package apiserver

import (
	"cmp"
	"slices"

	"k8s.io/apimachinery/pkg/util/validation/field"
	apiservice "k8s.io/kubernetes/pkg/api/service"
	"k8s.io/kubernetes/pkg/apis/core"
)

// These stand for what the cluster would allocate.
const (
	sampleClusterIP = "10.96.0.1"
	sampleNodePort  = 32767
)

// allocate gives a Service what validation expects its storage to have set. Which addresses,
// families and node ports a cluster has to give is not known, so any will do. Old is nil on a create.
func allocate(service, old *core.Service) field.ErrorList {
	spec := &service.Spec
	if old != nil && spec.Type != core.ServiceTypeExternalName && old.Spec.Type != core.ServiceTypeExternalName {
		keepAllocated(service, old)
	}
	if spec.ClusterIP != "" && len(spec.ClusterIPs) == 0 {
		spec.ClusterIPs = []string{spec.ClusterIP}
	}
	if apiservice.NeedsHealthCheck(service) {
		spec.HealthCheckNodePort = cmp.Or(spec.HealthCheckNodePort, sampleNodePort)
	}
	if spec.Type == core.ServiceTypeExternalName {
		return nil
	}
	policy := core.IPFamilyPolicySingleStack
	if spec.ClusterIP == core.ClusterIPNone && len(spec.Selector) == 0 {
		policy = core.IPFamilyPolicyRequireDualStack
	}
	spec.IPFamilyPolicy = cmp.Or(spec.IPFamilyPolicy, &policy)
	isDual := len(spec.ClusterIPs) == 2 || len(spec.IPFamilies) == 2
	if old == nil && isDual && *spec.IPFamilyPolicy == core.IPFamilyPolicySingleStack {
		return field.ErrorList{field.Invalid(field.NewPath("spec", "ipFamilyPolicy"), string(*spec.IPFamilyPolicy),
			"two addresses or families need PreferDualStack or RequireDualStack")}
	}
	return nil
}

// keepAllocated fills what an update leaves out. It may change old, whose file may not tell what it was given.
func keepAllocated(service, old *core.Service) {
	spec, was := &service.Spec, &old.Spec
	if was.ClusterIP == "" && spec.ClusterIP == core.ClusterIPNone {
		was.ClusterIP, was.ClusterIPs = sampleClusterIP, []string{sampleClusterIP}
	}
	spec.ClusterIP = cmp.Or(spec.ClusterIP, was.ClusterIP)
	if len(spec.ClusterIPs) == 0 || slices.Equal(spec.ClusterIPs, was.ClusterIPs) {
		spec.ClusterIPs = nil
		if spec.ClusterIP == was.ClusterIP {
			spec.ClusterIPs = was.ClusterIPs
		}
	}
	if len(spec.IPFamilies) == 0 {
		spec.IPFamilies = was.IPFamilies
	}
	spec.IPFamilyPolicy = cmp.Or(spec.IPFamilyPolicy, was.IPFamilyPolicy)
	if apiservice.NeedsHealthCheck(service) && apiservice.NeedsHealthCheck(old) {
		spec.HealthCheckNodePort = cmp.Or(spec.HealthCheckNodePort, was.HealthCheckNodePort)
		if was.HealthCheckNodePort == sampleNodePort {
			was.HealthCheckNodePort = spec.HealthCheckNodePort
		}
	}
}
