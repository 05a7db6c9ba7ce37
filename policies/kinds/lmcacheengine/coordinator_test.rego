package lmcacheengine_test

examples["coordinator-one-of"] := [
	{"spec": {"coordinator": {"ref": {"name": ""}, "url": "http://c"}}, "at": []},
	{"spec": {"coordinator": {"ref": {}}}, "at": ["spec.coordinator"], "says": "neither"},
	{"spec": {"coordinator": {"ref": {"name": "c"}, "url": "http://c"}}, "at": ["spec.coordinator"], "says": "both"},
]

examples["coordinator-interval"] := [
	{"spec": {"coordinator": {"heartbeatInterval": 0.01}}, "at": []},
	{"spec": {"coordinator": {"l2EventFlushInterval": 0}}, "at": ["spec.coordinator.l2EventFlushInterval"]},
]

examples["coordinator-same-name"] := [
	{"spec": {"coordinator": {"ref": {"name": "c"}}}, "at": []},
	{"spec": {"coordinator": {"ref": {"name": "cache"}}}, "at": ["spec.coordinator.ref.name"]},
]

examples["coordinator-url"] := [
	{"spec": {"coordinator": {"url": "https://c:9300/v1"}}, "at": []},
	{"spec": {"coordinator": {"url": "c:9300"}}, "at": ["spec.coordinator.url"]},
]

examples["advertise-ip"] := [
	{"spec": {"coordinator": {"advertiseIP": ""}}, "at": []},
	{"spec": {"coordinator": {"advertiseIP": "192.0.2.1"}}, "at": ["spec.coordinator.advertiseIP"]},
]
