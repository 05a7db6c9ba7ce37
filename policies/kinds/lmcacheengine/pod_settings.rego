package lmcacheengine

import data.lib.pods

deny["invalid-child"] contains finding if some finding in pods.spec_faults(placed_spec)

# The server's own settings stand in the spec.
deny["invalid-child"] contains finding if {
	written := object.filter(spec, ["env", "volumeMounts"])
	written != {}
	server := object.union(written, {"securityContext": object.filter(spec, ["privileged"])})
	some finding in pods.setting_faults({"path": ["spec"], "value": server})
}

deny["invalid-child"] contains finding if {
	spec.initContainers
	some container in init_containers
	some finding in pods.setting_faults(container)
}
