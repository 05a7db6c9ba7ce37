package persistence_test

examples["template-required"] := [
	{"spec": {"statefulSet": {"apiVersion": "apps/v1", "kind": "StatefulSet"}}, "at": []},
	{"object": {"metadata": base.metadata}, "at": ["spec.statefulSet"]},
	{"object": bare(with_metadata({"name": "db"})), "at": ["spec.statefulSet.spec"]},
	{
		"spec": {"statefulSet": {"apiVersion": "v1", "kind": "Deployment"}},
		"at": ["spec.statefulSet.apiVersion", "spec.statefulSet.kind"],
	},
]

examples["substitution-empty"] := [
	{"spec": {"nameSubstitution": "X"}, "at": []},
	{"spec": {"nameSubstitution": ""}, "at": ["spec.nameSubstitution"]},
]

examples["substitution-unused"] := [
	{"spec": substituting("<X>", with_spec({"serviceName": "a-<X>"})), "at": []},
	{"spec": substituting("X", with_metadata({"annotations": {"X/a": "b"}})), "at": []},
	{"spec": {"nameSubstitution": "containers"}, "at": ["spec.nameSubstitution"]},
]
