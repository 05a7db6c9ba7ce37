package workloadmonitor_test

examples["selector-required"] := [
	{"object": {"spec": {"selector": {}}}, "at": []},
	{"object": {"spec": {"kind": "redis"}}, "at": ["spec.selector"]},
	{"object": {"spec": null}, "at": ["spec.selector"]},
	{"object": {}, "at": ["spec.selector"]},
	{"spec": {"selector": null}, "at": ["spec.selector"]},
]

examples["selector-empty"] := [
	{"object": {}, "at": []},
	{"object": {"spec": {"selector": {}}}, "at": ["spec.selector"]},
]

examples["selector-key"] := [
	{"spec": {"selector": {"app.kubernetes.io/name": "a", "A_b": "c"}}, "at": []},
	{"spec": {"selector": null}, "at": []},
	{"spec": {"selector": {"a b": "c", "a/b/c": "d"}}, "at": [`spec.selector["a b"]`, `spec.selector["a/b/c"]`]},
	{"spec": {"selector": {"Example.com/a": "b"}}, "at": [`spec.selector["Example.com/a"]`]},
]

examples["selector-value"] := [
	{"spec": {"selector": {"tier": ""}}, "at": []},
	{"spec": {"selector": {"tier": "front,back"}}, "at": ["spec.selector.tier"], "says": "front,back"},
	{"spec": {"selector": {"a": 1, "b": false}}, "at": ["spec.selector.a", "spec.selector.b"]},
	{"spec": {"selector": {"matchLabels": {"a": "b"}}}, "at": ["spec.selector.matchLabels"]},
]
