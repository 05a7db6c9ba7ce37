package servicepackage

import data.lib.paths
import data.lib.startup
import data.lib.workloads

described_pods := [startup.describe(object.union(workloads.pod(workload), {
	"containers": workloads.containers(workload),
	"claims": paths.children(workload, "volumeClaimTemplates"),
	"lenient": true,
	"workload": object.filter(workload, ["kind", "name"]),
})) |
	some workload in typed_workloads
]

needs.secrets := startup.wanted(described_pods, "Secret")

needs.configmaps := startup.wanted(described_pods, "ConfigMap")

needs.objects[id] := need if some id, need in startup.wanted_objects(described_pods)

pod_faults(rule) := {in_entry(pod.workload, fault) | some pod in described_pods; some fault in startup.faults(rule, pod)}

deny["secret-missing"] contains finding if some finding in pod_faults("secret-missing")

warn["configmap-missing"] contains finding if some finding in pod_faults("configmap-missing")

deny["secret-key"] contains finding if some finding in pod_faults("secret-key")

deny["configmap-key"] contains finding if some finding in pod_faults("configmap-key")

warn["claim-missing"] contains finding if some finding in pod_faults("claim-missing")

deny["probe-port"] contains finding if some finding in pod_faults("probe-port")

deny["root-user"] contains finding if some finding in pod_faults("root-user")

warn["sub-path"] contains finding if some finding in pod_faults("sub-path")

warn["pull-secret"] contains finding if some finding in pod_faults("pull-secret")

warn.unschedulable contains finding if some finding in pod_faults("unschedulable")

warn["storage-class"] contains finding if some finding in pod_faults("storage-class")
