package lmcacheengine_test

shared_ipc(tag, fields) := tagged(tag, object.union({"isolatedIPC": false}, fields))

other_image(tag, fields) := object.union(fields, {"image": {"repository": "example.com/cache", "tag": tag}})

arc := {"eviction": {"policy": "ARC"}}

buffer_only := object.union(resp({}), {"l2Backend": {"prefetchPolicy": "skip_l1"}})

examples["image-version"] := [
	{"spec": object.union(arc, buffer_only), "at": []},
	{"spec": tagged("v0.5.8", object.union(arc, buffer_only)), "at": []},
	{"spec": tagged("v0.5.5", {}), "at": []},
	{"spec": tagged("v0.5.3", {"gpuVendor": "amd"}), "at": []},
	{"spec": shared_ipc("v0.4.3", {}), "at": []},
	{"spec": tagged("v0.5.5", object.union(arc, extra(["--eviction-policy=LRU"]))), "at": []},
	{"spec": tagged("v0.5.4", {}), "at": ["spec.image.tag"], "severity": "warning", "says": "use v0.5.5 or later"},
	{"spec": tagged("v0.5.4", {"isolatedIPC": true}), "at": ["spec.isolatedIPC"], "says": "v0.5.4 lacks --isolated-ipc"},
	{"spec": other_image("v0.5.4", {}), "at": ["spec.isolatedIPC"], "severity": "warning", "says": "v0.5.5"},
	{"spec": tagged("v0.5.5rc1", {}), "at": ["spec.isolatedIPC"], "severity": "warning"},
	{"spec": tagged("v0.5.5", arc), "at": ["spec.eviction.policy"], "says": "v0.5.6"},
	{"spec": other_image("v0.5.5", arc), "at": ["spec.eviction.policy"], "severity": "warning"},
	{"spec": tagged("v0.5.7.post1", buffer_only), "at": ["spec.l2Backend.prefetchPolicy"], "says": "v0.5.8"},
	{"spec": tagged("v0.5.5", extra(["--eviction-policy", "ARC"])), "at": ["spec.extraArgs[1]"]},
	{"spec": tagged("v0.5.5", raw({"eviction": {"eviction_policy": "ARC"}})), "at": ["spec.l2Backend.raw.config"]},
	{"spec": tagged("v0.5.6", extra(["--api-key-file", "/k"])), "at": ["spec.extraArgs[0]"], "says": "v0.5.7"},
	{"spec": shared_ipc("v0.1.0", {}), "at": ["spec.image.tag"], "severity": "warning", "says": "lmcache server"},
	{"spec": shared_ipc("v0.4.5", {"coordinator": {}}), "at": ["spec.coordinator"], "severity": "warning"},
	{"spec": shared_ipc("v0.5.2", aesgcm({})), "at": ["spec.l2Backend.serde"], "severity": "warning"},
]

examples["image-command"] := [
	{"spec": tagged("v0.5.8", {}), "at": []},
	{"spec": tagged("v0.5.8-lightweight", {}), "at": ["spec.image"]},
	{"spec": {"image": {"repository": "docker.io/vllm/vllm-openai"}}, "at": ["spec.image"]},
]
