package persistence_test

at_name := ["spec.statefulSet.metadata.name"]

sibling(name, template) := {"objects": {"namesakes": {"items": [{"metadata": {"name": name}, "spec": with_metadata(template)}]}}}

examples["name-invalid"] := [
	{"spec": with_metadata({"name": "1-db"}), "at": []},
	{"object": bare(with_spec({})), "at": at_name, "says": "required"},
	{"spec": with_metadata({"name": "a.b"}), "at": at_name},
	{"spec": substituting("$X", with_metadata({"name": "$X"})), "at": at_name},
	{"spec": with_metadata({"name": "class"}), "at": at_name, "says": "overwrite"},
]

examples["name-too-long"] := [
	{"spec": with_metadata({"name": letters(43)}), "at": []},
	{"spec": with_metadata({"name": letters(44)}), "at": at_name},
]

examples["name-taken"] := [
	{"facts": sibling("p", {"name": "db"}), "at": []},
	{"facts": sibling("q", {"name": "other"}), "at": []},
	{"facts": sibling("q", {"name": "db"}), "at": at_name, "says": `Persistence "q"`},
]

examples["namespace-ignored"] := [
	{"spec": with_metadata({"namespace": "shop"}), "at": []},
	{"spec": with_metadata({"namespace": "other"}), "at": ["spec.statefulSet.metadata.namespace"]},
]
