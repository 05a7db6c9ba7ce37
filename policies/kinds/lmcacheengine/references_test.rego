package lmcacheengine_test

none := {"items": []}

examples["missing-reference"] := [
	{"spec": {"runtimeClassName": ""}, "facts": {"objects": {"runtime": none}}, "at": []},
	{"facts": {"objects": {"runtime": none}}, "at": ["spec.runtimeClassName"], "says": `RuntimeClass "nvidia"`},
	{
		"spec": {"coordinator": {"ref": {"name": "c"}}, "serviceAccountName": "a", "priorityClassName": "p"},
		"facts": {"objects": {"coordinator": none, "account": none, "priority": none}},
		"at": ["spec.coordinator.ref.name", "spec.serviceAccountName", "spec.priorityClassName"],
	},
	{"spec": monitor({}), "facts": {"kinds": {"monitor": {"served": false}}}, "at": ["spec.prometheus.serviceMonitor.enabled"]},
]

test_a_monitor_needs_its_kind if needs({"spec": monitor({})}).kinds.monitor.kind == "ServiceMonitor"
