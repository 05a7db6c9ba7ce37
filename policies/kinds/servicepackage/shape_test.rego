package servicepackage_test

examples["resources-shape"] := [
	{"facts": holding({"permissions": null, "workload": {"deployments": null}, "capabilityPlugin": {"a": 1}}), "at": []},
	{"facts": holding(deploying({"strategy": {"rollingUpdate": {"maxSurge": 1, "maxUnavailable": "5%"}}})), "at": []},
	{"facts": holding(with_pod({"overhead": {"cpu": "1m"}, "hostPID": false, "terminationGracePeriodSeconds": 1})), "at": []},
	{"facts": holding(with_pod({"overhead": {"cpu": "much"}})), "at": in_spec(["template.spec.overhead.cpu"])},
	{"facts": holding(deploying({"replicas": 1.5})), "at": in_spec(["replicas"])},
	{"facts": holding(deploying({"replicas": 2147483648})), "at": in_spec(["replicas"])},
	{"facts": holding({"customResourceDefinitions": [{}]}), "at": at(["customResourceDefinitions[0]"]), "says": "a string"},
	{"facts": holding(granting([{"apiGroups": [null]}])), "at": at(["permissions[0].rules[0].apiGroups[0]"])},
	{"facts": holding({"Permissions": []}), "at": ["spec.resources"], "says": `write "permissions"`},
	{"facts": holding(deploying({"Replicas": 2})), "at": []},
	{"facts": holding(granting([{"ResourceNames": []}])), "at": ["spec.resources"]},
	{"facts": holding({"permiſſions": []}), "at": ["spec.resources"]},
	{"facts": holding(with_pod({"ServiceAccountName": "a"})), "at": ["spec.resources"]},
]

examples["unknown-key"] := [
	{"facts": holding({"Workload": {}, "permissions": [{"note": 1}]}), "at": []},
	{"facts": holding(deploying({"Replicas": 2})), "at": in_spec(["Replicas"]), "says": `write "replicas"`},
	{"facts": holding({"crds": [], "workload": {"jobs": []}}), "at": at(["crds", "workload.jobs"])},
]
