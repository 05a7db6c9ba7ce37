package lmcacheengine_test

heartbeat(value) := variable("LMCACHE_COORDINATOR_HEARTBEAT_INTERVAL", value)

examples["variable-value"] := [
	{"spec": heartbeat("2.5"), "at": []},
	{"spec": heartbeat(""), "at": []},
	{"spec": heartbeat("$(OTHER)"), "at": []},
	{"spec": object.union(heartbeat("5s"), {"coordinator": {}}), "at": []},
	{"spec": object.union(heartbeat("5s"), extra(["--coordinator-heartbeat-interval=5"])), "at": []},
	{"spec": heartbeat("5s"), "at": ["spec.env[0].value"], "says": "a number above 0"},
	{"spec": variable("LMCACHE_COORDINATOR_EVENT_FLUSH_INTERVAL", "0"), "at": ["spec.env[0].value"]},
	{"spec": variable("PYTHONHASHSEED", "random"), "at": []},
	{"spec": variable("PYTHONHASHSEED", "4294967295"), "at": []},
	{"spec": {"env": [{"name": "PYTHONHASHSEED", "value": "a"}, {"name": "PYTHONHASHSEED", "valueFrom": {}}]}, "at": []},
	{"spec": variable("PYTHONHASHSEED", "4294967296"), "at": ["spec.env[0].value"]},
	{"spec": variable("PYTHONHASHSEED", "-1"), "at": ["spec.env[0].value"]},
]
