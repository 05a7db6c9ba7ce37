package lmcacheengine_test

examples["l1-size"] := [
	{"spec": {"l1": {"sizeGB": 0.05}}, "at": []},
	{"spec": {"l1": {"sizeGB": 0.049}}, "at": ["spec.l1.sizeGB"]},
	{"spec": {"l1": {"sizeGB": 8589934592}}, "at": ["spec.l1.sizeGB"]},
]

examples["eviction-range"] := [
	{"spec": {"eviction": {"triggerWatermark": 1, "evictionRatio": 0.005}}, "at": []},
	{
		"spec": {"eviction": {"triggerWatermark": 1.01, "evictionRatio": 0.004}},
		"at": ["spec.eviction.triggerWatermark", "spec.eviction.evictionRatio"],
	},
]

examples["http-port-clash"] := [{"at": []}, {"spec": {"server": {"port": 8080}}, "at": ["spec.server.httpPort"]}]

examples["metrics-port"] := [
	{"spec": {"prometheus": {"port": 8080}}, "at": []},
	{"spec": {"prometheus": {"port": 5555, "enabled": false}}, "at": []},
	{"spec": {"prometheus": {"port": 5555}}, "at": ["spec.prometheus.port"]},
	{"spec": {"prometheus": {"port": 0, "enabled": false}}, "at": ["spec.prometheus.port"]},
]

examples["server-counts"] := [
	{"spec": {"server": {"chunkSize": 1}}, "at": []},
	{"spec": {"server": {"chunkSize": 0, "maxWorkers": -1}}, "at": ["spec.server.chunkSize", "spec.server.maxWorkers"]},
]

examples["monitor-without-metrics"] := [
	{"spec": monitor({}), "at": []},
	{"spec": object.union(monitor({}), {"prometheus": {"enabled": false}}), "at": ["spec.prometheus.serviceMonitor.enabled"]},
]

examples["monitor-interval"] := [
	{"spec": monitor({"enabled": false, "interval": "45"}), "at": []},
	{"spec": monitor({"interval": ""}), "at": ["spec.prometheus.serviceMonitor.interval"]},
	{"spec": monitor({"interval": "30s1m"}), "at": ["spec.prometheus.serviceMonitor.interval"]},
]

limited(memory) := {"resourceOverrides": {"limits": {"memory": memory}}}

examples["memory-below-l1"] := [
	{"spec": limited("8192Mi"), "at": []},
	{"spec": object.union(limited("1Gi"), {"extraArgs": ["--gds-l1-path=/mnt"]}), "at": []},
	{"spec": limited("8G"), "at": ["spec.resourceOverrides.limits.memory"]},
]

examples["noop-fills-up"] := [
	{"spec": {"eviction": {"policy": "noop"}, "l2Backend": {"storePolicy": "skip_l1"}}, "at": []},
	{"spec": {"eviction": {"policy": "noop"}, "extraArgs": ["--l2-store-policy", "skip_l1"]}, "at": []},
	{"spec": {"eviction": {"policy": "noop"}, "extraArgs": ["--eviction-policy=LRU"]}, "at": []},
	{"spec": {"eviction": {"policy": "noop"}}, "at": ["spec.eviction.policy"]},
	{"spec": extra(["--eviction-policy", "noop"]), "at": ["spec.extraArgs[1]"]},
]
