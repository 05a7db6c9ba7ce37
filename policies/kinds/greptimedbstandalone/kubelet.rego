package greptimedbstandalone

import data.lib.startup

# The database's container as the reconciler completes it.
server := object.union(main, {"value": {"name": "standalone", "ports": [{"name": name} |
	some name in ["grpc", "http", "mysql", "postgres"]
]}})

pod := startup.describe(object.union(base, {
	"containers": array.concat([server | server], other_containers),
	"unknown": [concat("-", [input.object.metadata.name, "standalone"])],
	"lenient": true,
}))

pods_described := [pod | pod]

disk_classes contains object.union(ref, {"lenient": true}) if {
	not disks.data.useEmptyDir
	some ref in startup.class_refs([{"path": disk_fields[role], "value": disk} | some role, disk in disks])
}

needs.configmaps := startup.wanted(pods_described, "ConfigMap")

deny["secret-missing"] contains finding if some finding in startup.faults("secret-missing", pod)

warn["configmap-missing"] contains finding if some finding in startup.faults("configmap-missing", pod)

deny["secret-key"] contains finding if some finding in startup.faults("secret-key", pod)

deny["configmap-key"] contains finding if some finding in startup.faults("configmap-key", pod)

warn["claim-missing"] contains finding if some finding in startup.faults("claim-missing", pod)

deny["probe-port"] contains finding if some finding in startup.faults("probe-port", pod)

deny["root-user"] contains finding if some finding in startup.faults("root-user", pod)

warn["sub-path"] contains finding if some finding in startup.faults("sub-path", pod)

warn["pull-secret"] contains finding if some finding in startup.faults("pull-secret", pod)

warn.unschedulable contains finding if some finding in startup.faults("unschedulable", pod)

warn["storage-class"] contains finding if some finding in startup.class_faults(disk_classes | pod.objects)
