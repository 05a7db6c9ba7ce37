package lmcacheengine_test

examples["cache-restart"] := [
	{"old_spec": {}, "spec": {"isolatedIPC": true, "hostIPC": true, "env": [], "injection": {"targetContainer": "a"}}, "at": []},
	{"old_spec": monitor({}), "spec": monitor({"interval": "1s"}), "at": []},
	{"old_spec": {"coordinator": {}}, "spec": object.union(monitor({}), {"coordinator": {}}), "at": []},
	{"old_spec": tagged("v0.5.5", {}), "spec": tagged("v0.5.5", monitor({})), "at": []},
	{"old_spec": extra(["--http-host=::"]), "spec": object.union(monitor({}), extra(["--http-host=::"])), "at": []},
	{"old_spec": {}, "spec": monitor({}), "at": ["spec.prometheus.serviceMonitor.enabled"], "says": "HTTP port"},
	{"old_spec": tagged("v0.5.4", {}), "spec": tagged("v0.5.5", {}), "at": ["spec.image.tag", "spec.isolatedIPC"], "says": "vLLM"},
	{"old_spec": {"prometheus": {"enabled": false}}, "spec": {"prometheus": {"enabled": false, "port": 1}}, "at": []},
	{"old_spec": {}, "spec": {"l1": {"sizeGB": 9}, "env": [{"name": "A"}]}, "at": ["spec.l1.sizeGB", "spec.env"], "says": "L1"},
	{"old_spec": resp({}), "spec": {"resourceOverrides": {}}, "at": ["spec.l2Backend", "spec.resourceOverrides"]},
	{"old_spec": {}, "spec": {"server": {"port": 6000}}, "at": ["spec.server.port"], "says": "L1, and changes the connection"},
	{"old_spec": {}, "spec": {"pd": {"nixlLoadFailurePolicy": "fail"}}, "at": ["spec.pd"], "says": "restart vLLM"},
]
