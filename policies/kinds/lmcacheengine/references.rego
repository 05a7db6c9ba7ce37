package lmcacheengine

import data.lib.names
import data.lib.startup

api_version := "lmcache.lmcache.ai/v1alpha1"

needs.objects := object.union_n([name_needs, reference_needs, namespace_needs, startup.wanted_objects(pods_described)])

needs.kinds.monitor := {
	"path": ["spec", "prometheus", "serviceMonitor", "enabled"],
	"apiVersion": "monitoring.coreos.com/v1",
	"kind": "ServiceMonitor",
} if {
	monitored
}

object_need(path, [version, kind, name]) := {"path": path, "apiVersion": version, "kind": kind, "name": name}

references.coordinator := object_need(["spec", "coordinator", "ref", "name"], target) if {
	target := [api_version, "LMCacheCoordinator", spec.coordinator.ref.name]
}

references.account := object_need(["spec", "serviceAccountName"], ["v1", "ServiceAccount", spec.serviceAccountName])

references.priority := object_need(["spec", "priorityClassName"], target) if {
	target := ["scheduling.k8s.io/v1", "PriorityClass", spec.priorityClassName]
}

references.runtime := object_need(["spec", "runtimeClassName"], target) if {
	target := ["node.k8s.io/v1", "RuntimeClass", setting(spec, "runtimeClassName")]
}

reference_needs[id] := need if {
	some id, need in references
	is_string(need.name)
	names.is_dns_subdomain(need.name)
}

# METADATA
# title: What the engine refers to exists
# description: A coordinator, ServiceAccount, PriorityClass, RuntimeClass or the ServiceMonitor CRD may arrive later.
# custom:
#   fix: Create it, or correct the name.
warn["missing-reference"] contains {
	"path": need.path,
	"message": sprintf("%s %q does not exist", [need.kind, need.name]),
	"hint": "no pod starts until it does",
} if {
	some id, need in reference_needs
	input.facts.objects[id].items == []
}

warn["missing-reference"] contains fault(
	["prometheus", "serviceMonitor", "enabled"],
	"the cluster lacks the CRD servicemonitors.monitoring.coreos.com",
	"the ServiceMonitor is made once it is there",
) if {
	input.facts.kinds.monitor.served == false
}

deny["invalid-child"] contains {
	"path": need.path,
	"message": sprintf("no %s can be named %q", [need.kind, need.name]),
	"hint": "use lower-case letters, digits, and inner dashes and dots",
} if {
	need := references.coordinator
	not need.name in {"", null}
	not reference_needs.coordinator
}
