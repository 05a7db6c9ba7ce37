package servicepackage

import data.lib.paths
import data.lib.selectors
import data.lib.workloads

workload_kinds := {"deployments": "Deployment", "daemonSets": "DaemonSet", "statefulSets": "StatefulSet"}

workload_entries(content) := [{"kind": kind, "path": entry.path, "value": entry.value} |
	some list, kind in workload_kinds
	some entry in items(content, ["workload", list])
]

# Placed specs, as the library takes them.
typed_workloads := [placed_spec(entry) | some entry in workload_entries(payload); well_typed(entry)]

placed_spec(entry) := {
	"kind": entry.kind,
	"name": name_in(entry, "name"),
	"path": array.concat(entry.path, ["spec"]),
	"value": object.get(without_nulls(entry.value), "spec", {}),
}

# METADATA
# title: Each workload selects its own pods
# description: Kubernetes rejects a selector that is absent, empty or malformed, or that misses the template's labels.
# custom:
#   fix: Select labels that the pod template has.
deny["selector-mismatch"] contains in_entry(workload, fault) if {
	some workload in typed_workloads
	some fault in selectors.faults(workload)
}

# METADATA
# title: Each workload is one that Kubernetes accepts
# description: A workload needs named containers with images, pods that always restart, and 0 or more replicas.
# custom:
#   fix: Correct the workload's spec.
deny["workload-invalid"] contains in_entry(workload, fault) if {
	some workload in typed_workloads
	some fault in workloads.template_faults(workload)
}

deny["workload-invalid"] contains in_entry(workload, fault) if {
	some workload in typed_workloads
	workload.kind != "DaemonSet"
	some fault in workloads.replica_faults(workload)
}

# METADATA
# title: An update leaves a workload's fixed fields alone
# description: >-
#   Kubernetes keeps a workload's selector, and a StatefulSet's serviceName,
#   volumeClaimTemplates and podManagementPolicy, as they were created.
# custom:
#   fix: Restore the field, or rename the workload so that it is replaced.
deny["workload-immutable"] contains in_entry(workload, {
	"path": array.concat(workload.path, [field]),
	"message": "cannot change",
	"hint": "restore it, or rename the workload to replace it",
}) if {
	some old in old_workloads
	some workload in typed_workloads
	[workload.kind, workload.name] == [old.kind, old.name]
	some field in workloads.frozen_changes(workload.kind, old.value, workload.value)
}

# A payload of the wrong types was never installed, and an uninstalled one has left nothing.
old_workloads := [placed_spec(entry) |
	old_payload
	object.get(input.old_object, ["status", "phase"], "") != "Deleted"
	type_faults(nodes(old_payload, shape_of.payload, [])) == set()
	some entry in workload_entries(old_payload)
]

# METADATA
# title: Pods stay apart from their node
# description: A privileged container, a host namespace or a hostPath volume gives the pod its node.
# custom:
#   fix: Remove the setting, unless the operator needs it.
warn["privileged-pod"] contains in_entry(workload, {
	"path": path,
	"message": "gives the pod access to its node",
	"hint": "remove it unless it is needed",
}) if {
	some workload in typed_workloads
	some path in host_access(workload)
}

host_access(workload) := union({
	{array.concat(pod.path, [field]) | some field in ["hostNetwork", "hostPID", "hostIPC"]; pod.value[field]},
	{array.concat(volume.path, ["hostPath"]) | some volume in paths.children(pod, "volumes"); volume.value.hostPath},
	{array.concat(container.path, ["securityContext", "privileged"]) |
		some container in workloads.containers(workload)
		container.value.securityContext.privileged
	},
}) if {
	pod := workloads.pod(workload)
}
