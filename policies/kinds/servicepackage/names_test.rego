package servicepackage_test

examples["duplicate-name"] := [
	{"facts": holding({"workload": {"deployments": [{"name": "a"}], "daemonSets": [{"name": "a"}]}}), "at": []},
	{"facts": holding({"workload": {"daemonSets": [{"name": "a"}, {"name": "a"}]}}), "at": at(["workload.daemonSets[1].name"])},
	{
		"facts": holding({"permissions": [{"serviceAccountName": "a"}, 7, {"serviceAccountName": "a"}]}),
		"at": at(["permissions[2].serviceAccountName"]),
	},
	{"facts": defining([lamps, lamps]), "at": at(["customResourceDefinitions[1]"])},
]

examples["child-name"] := [
	{"facts": holding({"workload": {"deployments": [{"name": "a.b"}]}}), "at": []},
	{"facts": holding({"workload": {"statefulSets": [{"name": sprintf("%052d", [0])}]}}), "at": []},
	{"facts": holding({"permissions": [{}]}), "at": at(["permissions[0].serviceAccountName"])},
	{"facts": holding({"workload": {"deployments": [{"name": "A"}]}}), "at": at(["workload.deployments[0].name"])},
	{
		"facts": holding({"workload": {"statefulSets": [{"name": "a.b"}, {"name": sprintf("%053d", [0])}]}}),
		"at": at(["workload.statefulSets[0].name", "workload.statefulSets[1].name"]),
	},
]
