package lmcacheengine_test

enforcing(level) := found("namespace", {"labels": {"pod-security.kubernetes.io/enforce": level}})

examples["pod-security"] := [
	{"spec": {"privileged": true}, "facts": enforcing("privileged"), "at": []},
	{"spec": {"hostIPC": true}, "facts": enforcing("baseline"), "at": []},
	{"facts": enforcing("restricted"), "at": ["spec"]},
	{"spec": {"isolatedIPC": false}, "facts": enforcing("baseline"), "at": ["spec.isolatedIPC"]},
	{
		"spec": {"privileged": true, "hostNetwork": true, "hostIPC": true, "isolatedIPC": false, "volumes": [{"hostPath": {}}]},
		"facts": enforcing("baseline"), "at": ["spec.privileged", "spec.hostNetwork", "spec.hostIPC", "spec.volumes[0].hostPath"],
	},
	{
		"spec": {"initContainers": [{
			"ports": [{"hostPort": 1}],
			"securityContext": {"privileged": true, "capabilities": {"add": ["CHOWN", "SYS_ADMIN"]}},
		}]},
		"facts": enforcing("baseline"),
		"at": [
			"spec.initContainers[0].ports[0].hostPort", "spec.initContainers[0].securityContext.privileged",
			"spec.initContainers[0].securityContext.capabilities.add[1]",
		],
	},
]
