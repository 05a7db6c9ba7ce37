package greptimedbstandalone_test

no_base := {"metadata": {"name": "db"}, "spec": {}}

examples["base-required"] := [{"at": []}, {"object": no_base, "at": ["spec.base"]}]

examples["image-required"] := [
	{"object": no_base, "at": []},
	{"spec": main({"image": ""}), "at": ["spec.base.main.image"]},
	{"object": object.union(no_base, {"spec": {"base": {}}}), "at": ["spec.base.main.image"]},
]

examples["container-name"] := [
	{"spec": {"base": {"additionalContainers": [{"name": "a"}], "initContainers": [{"name": "b"}]}}, "at": []},
	{
		"spec": {"base": {"additionalContainers": [{"name": "a"}, {"name": "standalone"}], "initContainers": [{"name": "a"}]}},
		"at": ["spec.base.additionalContainers[1].name", "spec.base.initContainers[0].name"],
		"says": `"a" is already spec.base.additionalContainers[0].name`,
	},
]

examples["pod-invalid"] := [
	{"spec": {"base": {"restartPolicy": "Always", "dnsPolicy": "Default", "labels": {"a": "b"}}}, "at": []},
	{"spec": main({"resources": {"requests": {"cpu": "100m"}, "limits": {"cpu": "0.1", "memory": 1}}}), "at": []},
	{
		"spec": {"base": {"restartPolicy": "Never", "activeDeadlineSeconds": 5, "dnsPolicy": "None"}},
		"at": ["spec.base.restartPolicy", "spec.base.activeDeadlineSeconds", "spec.base.dnsPolicy"],
	},
	{
		"spec": main({"resources": {"requests": {"memory": "2Gi", "cpu": "-1"}, "limits": {"memory": "2G"}}}),
		"at": ["spec.base.main.resources.requests.memory", "spec.base.main.resources.requests.cpu"],
	},
	{"spec": main({"startupProbe": {"grpc": {}, "tcpSocket": {}}}), "at": ["spec.base.main.startupProbe"]},
	{
		"spec": {"base": {"initContainers": [{"name": "Init"}]}},
		"at": ["spec.base.initContainers[0].name", "spec.base.initContainers[0].image"],
	},
	{"spec": {"service": {"labels": {"a b": "c"}}}, "at": [`spec.service.labels["a b"]`]},
	{"spec": with_wal({"labels": {"a": "b,c"}}), "at": ["spec.wal.raftEngine.fs.labels.a"]},
	{
		"spec": {"base": {"annotations": {"a b": ""}, "dnsPolicy": "No"}},
		"at": [`spec.base.annotations["a b"]`, "spec.base.dnsPolicy"],
	},
	{"spec": with_wal({"storageClassName": "A"}), "at": ["spec.wal.raftEngine.fs.storageClassName"]},
	{"spec": {"rollingUpdate": {"partition": -1}}, "at": ["spec.rollingUpdate.partition"]},
]

examples["args-override"] := [
	{"spec": main({"args": [], "extraArgs": ["-v"]}), "at": []},
	{"spec": main({"args": ["standalone"]}), "at": ["spec.base.main.args"]},
]

examples["probe-port"] := [
	{"spec": main({"startupProbe": {"httpGet": {"port": 4000}}, "livenessProbe": {"httpGet": {"port": "grpc"}}}), "at": []},
	{"spec": main({"readinessProbe": {"httpGet": {"port": 80}}}), "at": ["spec.base.main.readinessProbe.httpGet.port"]},
]

examples["partition"] := [
	{"spec": {"rollingUpdate": {"partition": 0}}, "at": []},
	{"spec": {"rollingUpdate": {"partition": 1}}, "at": ["spec.rollingUpdate.partition"]},
]
