package lmcacheengine_test

examples["flag-syntax"] := [
	{"spec": extra(["--null-block-id", "-1", "--shm-name", "", "--enable-tracing", "--instance-id=a b"]), "at": []},
	{"spec": extra(["--script-allowed-imports", "a", "b", "--runtime-plugin-locations", "--new", "a", "b"]), "at": []},
	{"spec": extra(["$(FROM_A_CONFIG_MAP)", "a", "--instance-id", "- a"]), "at": []},
	{"spec": extra(["--max-workers 4"]), "at": ["spec.extraArgs[0]"], "says": "an item of its own"},
	{"spec": extra(["--max-workers", "4", "5"]), "at": ["spec.extraArgs[2]"]},
	{"spec": extra(["--l1-use-lazy", "true", "--new=1", ""]), "at": ["spec.extraArgs[1]", "spec.extraArgs[3]"]},
	{"spec": extra(["--max-gpu", "--max-cpu-workers"]), "at": ["spec.extraArgs[0]", "spec.extraArgs[1]"], "says": "no value"},
	{"spec": extra(["--enable-tracing=true"]), "at": ["spec.extraArgs[0]"], "says": "takes no value"},
	{"spec": extra(["-h"]), "at": ["spec.extraArgs[0]"], "says": "help"},
	{"spec": object.union(variable("A", "text"), extra(["$(A)"])), "at": ["spec.extraArgs[0]"]},
	{"spec": {"coordinator": {"advertiseIP": "-a"}}, "at": ["spec.coordinator.advertiseIP"]},
]

examples["flag-unknown"] := [
	{"spec": extra(["--max-gpu-workers", "2", "--max-cpu=2", "--null-block-id", "-1", "--$(NAME)"]), "at": []},
	{"spec": extra(["--max_workers=2", "--disable-prometheus"]), "at": ["spec.extraArgs[0]", "spec.extraArgs[1]"]},
	{"spec": extra(["--max"]), "at": ["spec.extraArgs[0]"]},
	{"spec": extra(array.concat(["--enable-tracing" | some _ in numbers.range(1, 50)], ["-x"])), "at": ["spec.extraArgs[50]"]},
]
