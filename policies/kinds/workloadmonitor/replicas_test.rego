package workloadmonitor_test

examples["replicas-negative"] := [
	{"spec": {"replicas": 0}, "at": []},
	{"spec": {"replicas": null}, "at": []},
	{"spec": {"replicas": -1}, "at": ["spec.replicas"], "says": "-1"},
]

examples["min-replicas-negative"] := [
	{"spec": {"minReplicas": 0, "replicas": -1}, "at": []},
	{"spec": {"minReplicas": null}, "at": []},
	{"spec": {"minReplicas": -1}, "at": ["spec.minReplicas"]},
]

examples["min-above-replicas"] := [
	{"spec": {"minReplicas": 2, "replicas": 2}, "at": []},
	{"spec": {"minReplicas": 1}, "at": []},
	{"spec": {"minReplicas": 1, "replicas": null}, "at": []},
	{"spec": {"minReplicas": 1, "replicas": -1}, "at": []},
	{"spec": {"minReplicas": 1, "replicas": 0}, "at": ["spec.minReplicas"], "says": "1 is more than spec.replicas, 0"},
]
