package workloadmonitor_test

name_of(length) := concat("", ["a" | some _ in numbers.range(1, length)])

reserved := `metadata.labels["workloads.cozystack.io/monitor"]`

examples["name-too-long"] := [
	{"metadata": {"name": name_of(63)}, "at": []},
	{"metadata": {"name": name_of(64)}, "at": ["metadata.name"], "says": "64"},
]

examples["reserved-label"] := [
	{"metadata": {"labels": {"workloads.cozystack.io/resource-preset": "small"}}, "at": []},
	{"metadata": {"labels": null}, "at": []},
	{"metadata": {"labels": {"workloads.cozystack.io/monitor": ""}}, "at": [reserved]},
]
