package persistence

import data.lib.paths
import data.lib.startup
import data.lib.workloads

# What has the instance's name in it differs for each node.
described := startup.describe(object.union(pod, {
	"containers": workloads.containers(workload),
	"claims": paths.children(workload, "volumeClaimTemplates"),
	"unknown": [sample_name],
	"lenient": true,
	"pinned": true,
}))

needs.secrets := startup.wanted([described | described], "Secret")

needs.configmaps := startup.wanted([described | described], "ConfigMap")

needs.objects[id] := need if some id, need in startup.wanted_objects([described])

deny["secret-missing"] contains finding if some finding in startup.faults("secret-missing", described)

warn["configmap-missing"] contains finding if some finding in startup.faults("configmap-missing", described)

deny["secret-key"] contains finding if some finding in startup.faults("secret-key", described)

deny["configmap-key"] contains finding if some finding in startup.faults("configmap-key", described)

warn["claim-missing"] contains finding if some finding in startup.faults("claim-missing", described)

deny["probe-port"] contains finding if some finding in startup.faults("probe-port", described)

deny["root-user"] contains finding if some finding in startup.faults("root-user", described)

warn["sub-path"] contains finding if some finding in startup.faults("sub-path", described)

warn["pull-secret"] contains finding if some finding in startup.faults("pull-secret", described)

warn["storage-class"] contains finding if some finding in startup.faults("storage-class", described)
