package lmcacheengine

import data.lib.startup

pod := startup.describe({
	"path": ["spec"],
	"value": object.union(spec, {"runtimeClassName": runtime_class | runtime_class := setting(spec, "runtimeClassName")}),
	"containers": array.concat([{"path": ["spec"], "value": object.filter(spec, ["env", "volumeMounts"])}], init_containers),
	"unknown": [concat("-", [engine_name, suffix]) | some suffix in ["connection", "resp-auth"]],
	"lenient": true,
})

pods_described := [pod | pod]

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

warn["storage-class"] contains finding if some finding in startup.faults("storage-class", pod)
