package lmcacheengine_test

examples["selector-label"] := [
	{"spec": {"podLabels": {"app.kubernetes.io/instance": "cache", "app.kubernetes.io/component": "x"}}, "at": []},
	{"spec": {"podLabels": {"app.kubernetes.io/instance": "x"}}, "at": [`spec.podLabels["app.kubernetes.io/instance"]`]},
]

shm_elsewhere := [{"name": "lmcache-dev-shm", "mountPath": "/shm"}]

examples["invalid-child"] := [
	{"spec": {"isolatedIPC": false, "volumeMounts": shm_elsewhere, "podAnnotations": {"Example.com/A": "b c"}}, "at": []},
	{"spec": {"volumeMounts": shm_elsewhere}, "at": ["spec.volumeMounts[0].name"]},
	{"spec": {"podLabels": {"a": "b c"}, "podAnnotations": {"a_": ""}}, "at": ["spec.podLabels.a", "spec.podAnnotations.a_"]},
	{"spec": monitor({"labels": {"a": "b c"}}), "at": ["spec.prometheus.serviceMonitor.labels.a"]},
	{"spec": {"coordinator": {"ref": {"name": "A"}}}, "at": ["spec.coordinator.ref.name"]},
	{"spec": {"serviceAccountName": "A", "priorityClassName": ""}, "at": ["spec.serviceAccountName"]},
	{
		"spec": {"resourceOverrides": {"requests": {"cpu": 2}, "limits": {"cpu": 1}}},
		"at": ["spec.resourceOverrides.requests.cpu"],
	},
	{
		"spec": object.union(aesgcm({"name": "key"}), {
			"volumes": [{"name": "l2-master-key"}, {"name": "A"}],
			"volumeMounts": [{"name": "A", "mountPath": "/etc/lmcache/keys"}],
		}),
		"at": ["spec.volumes[0].name", "spec.volumes[1].name", "spec.volumeMounts[0].mountPath"],
	},
	{
		"spec": {"initContainers": [{"name": "lmcache", "volumeMounts": shm_elsewhere, "resources": {"limits": {"cpu": -1}}}]},
		"at": [
			"spec.initContainers[0].name", "spec.initContainers[0].image",
			"spec.initContainers[0].volumeMounts[0].name", "spec.initContainers[0].resources.limits.cpu",
		],
	},
	{"spec": {"env": [{"name": "a=b", "valueFrom": {}}]}, "at": ["spec.env[0].name", "spec.env[0].valueFrom"]},
	{"spec": {"env": [{"name": "a", "value": "c", "valueFrom": {"fieldRef": {}}}]}, "at": ["spec.env[0]"]},
]
