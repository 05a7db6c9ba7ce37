package lmcacheengine

import data.lib.clashes
import data.lib.labels
import data.lib.names
import data.lib.paths
import data.lib.pods

init_containers := paths.children(placed_spec, "initContainers")

volumes := paths.children(placed_spec, "volumes")

managed_volumes contains {"label": "the volume of the host's /dev/shm", "value": "lmcache-dev-shm"} if shm_managed

managed_volumes contains {"label": "the volume of the master key", "value": "l2-master-key"} if encrypted

managed_mounts contains {"label": "where the master key is mounted", "value": "/etc/lmcache/keys"} if encrypted

volume_entries := array.concat(sort(managed_volumes), [paths.child(volume, "name") | some volume in volumes])

volume_names contains entry.value if some entry in volume_entries

# METADATA
# title: podLabels leaves the selector labels alone
# description: The DaemonSet and the Services find the pods by them.
# custom:
#   fix: Use another label.
deny["selector-label"] contains fault(["podLabels", key], message, "use another label") if {
	some key, value in spec.podLabels
	selector[key] != value
	message := sprintf("must stay %q, since the DaemonSet and Services select by it", [selector[key]])
}

# METADATA
# title: Kubernetes accepts the children
# description: Names and labels are well formed and distinct, every mount has its volume, and requests fit their limits.
# custom:
#   fix: Correct the field as the message says.
deny["invalid-child"] contains finding if {
	some field in ["podLabels", "nodeSelector"]
	some finding in labels.faults(["spec", field], spec[field])
}

deny["invalid-child"] contains finding if {
	monitored
	some finding in labels.faults(["spec", "prometheus", "serviceMonitor", "labels"], spec.prometheus.serviceMonitor.labels)
}

deny["invalid-child"] contains finding if {
	annotations := spec.podAnnotations
	named := {"lmcache"} | {container.name | some container in spec.initContainers}
	some finding in pods.annotation_faults(["spec", "podAnnotations"], annotations, named)
}

deny["invalid-child"] contains finding if some finding in pods.resource_faults(paths.child(placed_spec, "resourceOverrides"))

deny["invalid-child"] contains finding if {
	spec.volumes
	some finding in clashes.faults(volume_entries, "choose another name")
}

deny["invalid-child"] contains fault(["volumes", i, "name"], message, names.dns_label_hint) if {
	some i, volume in spec.volumes
	is_string(volume.name)
	not names.is_dns_label(volume.name)
	message := sprintf("%q is not a volume name", [volume.name])
}

deny["invalid-child"] contains finding if {
	spec.volumeMounts
	taken := array.concat(sort(managed_mounts), pods.mount_paths(placed_spec))
	some finding in (pods.mount_faults(placed_spec, volume_names) | clashes.faults(taken, "choose another path"))
}

deny["invalid-child"] contains finding if {
	spec.initContainers
	written := [paths.child(container, "name") | some container in init_containers]
	own := {"label": "the name of the server's container", "value": "lmcache"}
	some finding in clashes.faults(array.concat([own], written), "choose another name")
}

deny["invalid-child"] contains finding if {
	some container in init_containers
	some finding in union({
		pods.container_faults(container),
		pods.probe_faults(container),
		pods.mount_faults(container, volume_names),
		clashes.faults(pods.mount_paths(container), "choose another path"),
	})
}

deny["invalid-child"] contains finding if {
	some container in init_containers
	some finding in pods.resource_faults(paths.child(container, "resources"))
}
