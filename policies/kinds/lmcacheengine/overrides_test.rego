package lmcacheengine_test

examples["managed-flag"] := [
	{"spec": {"extraArgs": ["--ports", "--isolated-ipc", "--max-workers=2"]}, "at": []},
	{"spec": {"extraArgs": ["--port=1", "--host", "::"]}, "at": ["spec.extraArgs[0]", "spec.extraArgs[1]"]},
	{"spec": extra(["--l1-size=1", "--http-p=1"]), "at": ["spec.extraArgs[0]", "spec.extraArgs[1]"], "says": "--l1-size-gb"},
	{"spec": extra(["--l1-manager", "{}"]), "at": ["spec.extraArgs[0]"]},
	{"spec": {"extraArgs": ["--no-isolated-ipc"]}, "at": ["spec.extraArgs[0]"]},
	{"spec": {"gpuVendor": "amd", "extraArgs": ["--no-isolated-ipc", "--isolated-ipc"]}, "at": ["spec.extraArgs[1]"]},
]

examples["flag-override"] := [
	{"spec": {"extraArgs": ["--l2-adapter", "--l2-store-policy", "--coordinator-url", "--disable-metrics"]}, "at": []},
	{"spec": {"extraArgs": ["--chunk-size=1"]}, "at": ["spec.extraArgs[0]"], "says": "spec.server.chunkSize"},
	{"spec": {"l2Backend": {}, "extraArgs": ["--l2-adapter", "--l2-store-policy"]}, "at": ["spec.extraArgs[1]"]},
	{
		"spec": {"coordinator": {"l2EventReporting": true}, "extraArgs": ["--coordinator-url", "--coordinator-event-reporting"]},
		"at": ["spec.extraArgs[0]", "spec.extraArgs[1]"],
	},
]

examples["env-override"] := [
	{"spec": {"gpuVendor": "amd", "env": [{"name": "NVIDIA_VISIBLE_DEVICES"}, {"name": "LMCACHE_RESP_PASSWORD"}]}, "at": []},
	{"spec": {"env": [{"name": "NVIDIA_VISIBLE_DEVICES"}]}, "at": ["spec.env[0].name"]},
	{"spec": object.union(login, {"env": [{"name": "LMCACHE_RESP_USERNAME"}]}), "at": ["spec.env[0].name"]},
	{"spec": {"coordinator": {}, "env": [{"name": "LMCACHE_COORDINATOR_ADVERTISE_IP"}]}, "at": ["spec.env[0].name"]},
]
