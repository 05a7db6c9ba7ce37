package servicepackage_test

examples["selector-mismatch"] := [
	{"facts": holding(deploying({"selector": {"matchExpressions": null}})), "at": []},
	{"facts": holding(deploying({"selector": null})), "at": in_spec(["selector"]), "says": `Deployment "a"`},
	{"facts": holding(deploying({"selector": {"matchLabels": {"app": "b"}}})), "at": in_spec(["selector"])},
	{"facts": holding({"workload": {"deployments": [{"name": "a"}, {"spec": 7}]}}), "at": in_spec(["selector"])},
]

examples["workload-invalid"] := [
	{"facts": holding(with_pod({"restartPolicy": null, "initContainers": null})), "at": []},
	{"facts": holding(deploying({"replicas": -1})), "at": in_spec(["replicas"])},
	{"facts": holding(with_pod({"containers": null})), "at": in_spec(["template.spec.containers"])},
	{"facts": holding(with_pod({"containers": [{"name": "a"}]})), "at": in_spec(["template.spec.containers[0].image"])},
	{"facts": holding(with_pod({"restartPolicy": "Never"})), "at": in_spec(["template.spec.restartPolicy"])},
]

examples["workload-immutable"] := [
	{"old_spec": {}, "facts": changing(deploying({"selector": {"matchExpressions": null}}), deploying({"replicas": 2})), "at": []},
	{"old_spec": {}, "facts": changing(running("daemonSets", {"selector": null}), deploying({})), "at": []},
	{"old_spec": {}, "facts": changing(deploying({"selector": 7}), deploying({})), "at": []},
	{"old_spec": {}, "facts": changing(deploying({"selector": {"matchLabels": {"b": "c"}}}), full), "at": in_spec(["selector"])},
	{
		"old_spec": {}, "facts": changing(running("statefulSets", {}), running("statefulSets", {"serviceName": "b"})),
		"at": at(["workload.statefulSets[0].spec.serviceName"]),
	},
]

examples["privileged-pod"] := [
	{"facts": holding(with_pod({"hostPID": false, "volumes": [{"name": "a", "hostPath": null}]})), "at": []},
	{
		"facts": holding(with_pod({
			"hostPID": true, "volumes": [{"name": "a", "hostPath": {"path": "/"}}],
			"initContainers": [{"securityContext": {"privileged": true}}],
		})),
		"at": in_spec([
			"template.spec.hostPID", "template.spec.volumes[0].hostPath",
			"template.spec.initContainers[0].securityContext.privileged",
		]),
	},
]
