package lmcacheengine

import (
	"math"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/util/intstr"

	"upfront.dev/upfront/internal/child"
)

func container(e *engine, args []string, mounts []corev1.VolumeMount) corev1.Container {
	spec := e.Spec
	listening := corev1.ProbeHandler{TCPSocket: &corev1.TCPSocketAction{Port: intstr.FromInt32(spec.Server.Port)}}
	return corev1.Container{
		Name:            "lmcache",
		Image:           spec.Image.Repository + ":" + spec.Image.Tag,
		ImagePullPolicy: spec.Image.PullPolicy,
		Command:         []string{"/opt/venv/bin/lmcache", "server"},
		Args:            args,
		Env:             env(e),
		Ports:           containerPorts(e),
		Resources:       resources(e),
		VolumeMounts:    mounts,
		SecurityContext: &corev1.SecurityContext{Privileged: new(spec.Privileged)},
		// The server listens only once it has allocated L1, so it gets a second for each GiB.
		StartupProbe: &corev1.Probe{
			ProbeHandler: listening, InitialDelaySeconds: 5, PeriodSeconds: 5,
			FailureThreshold: max(30, int32(spec.L1.SizeGB/5)),
		},
		LivenessProbe:  &corev1.Probe{ProbeHandler: listening, PeriodSeconds: 10},
		ReadinessProbe: &corev1.Probe{ProbeHandler: listening, PeriodSeconds: 5},
	}
}

func containerPorts(e *engine) []corev1.ContainerPort {
	ports := []corev1.ContainerPort{
		child.ContainerPort("server", e.Spec.Server.Port), child.ContainerPort("http", e.Spec.Server.HTTPPort),
	}
	if metrics := e.Spec.Prometheus.Port; metricsEnabled(e) && metrics != e.Spec.Server.HTTPPort {
		ports = append(ports, child.ContainerPort("metrics", metrics))
	}
	return ports
}

func resources(e *engine) corev1.ResourceRequirements {
	if e.Spec.ResourceOverrides != nil {
		return *e.Spec.ResourceOverrides
	}
	gibibytes := func(count float64) resource.Quantity {
		return *resource.NewQuantity(int64(count)<<30, resource.BinarySI)
	}
	request := math.Ceil(e.Spec.L1.SizeGB + 5)
	cpu := resource.MustParse("4")
	return corev1.ResourceRequirements{
		Requests: corev1.ResourceList{corev1.ResourceCPU: cpu, corev1.ResourceMemory: gibibytes(request)},
		Limits:   corev1.ResourceList{corev1.ResourceMemory: gibibytes(math.Ceil(1.5 * request))},
	}
}

func env(e *engine) []corev1.EnvVar {
	vars := []corev1.EnvVar{{Name: "LMCACHE_LOG_LEVEL", Value: e.Spec.LogLevel}}
	if nvidia(e) {
		vars = append(vars, corev1.EnvVar{Name: "NVIDIA_VISIBLE_DEVICES", Value: "all"},
			corev1.EnvVar{Name: "NVIDIA_DRIVER_CAPABILITIES", Value: "all"})
	}
	if authSecretRef(e) != nil {
		login := func(name, key string, optional *bool) corev1.EnvVar {
			return corev1.EnvVar{Name: name, ValueFrom: &corev1.EnvVarSource{SecretKeyRef: &corev1.SecretKeySelector{
				LocalObjectReference: corev1.LocalObjectReference{Name: loginName(e)}, Key: key, Optional: optional,
			}}}
		}
		vars = append(vars, login("LMCACHE_RESP_PASSWORD", passwordKey, nil),
			login("LMCACHE_RESP_USERNAME", usernameKey, new(true)))
	}
	if c := e.Spec.Coordinator; c != nil && c.AdvertiseIP == "" {
		podIP := &corev1.EnvVarSource{FieldRef: &corev1.ObjectFieldSelector{FieldPath: "status.podIP"}}
		vars = append(vars, corev1.EnvVar{Name: "LMCACHE_COORDINATOR_ADVERTISE_IP", ValueFrom: podIP})
	}
	return append(vars, e.Spec.Env...)
}
