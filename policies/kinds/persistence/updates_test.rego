package persistence_test

served_by(name) := with_spec({"serviceName": name})

examples["immutable-field"] := [
	{"old_spec": {}, "spec": with_spec({"replicas": 2, "podManagementPolicy": "OrderedReady"}), "at": []},
	{"old_spec": with_claims([claim("a", "1Gi")]), "spec": with_claims([claim("a", "1024Mi")]), "at": []},
	{"old_spec": substituting("X", served_by("X")), "spec": substituting("Y", served_by("Y")), "at": []},
	{"old_spec": with_metadata({"name": "old"}), "spec": served_by("a"), "at": []},
	{"old_spec": with_spec({"selector": {"matchLabels": {"app": "other"}}}), "spec": {}, "at": []},
	{"old_spec": served_by("xx"), "spec": substituting("xx", served_by("xx")), "at": ["spec.statefulSet.spec.serviceName"]},
	{"old_spec": {}, "spec": with_claims([claim("a", "1Gi")]), "at": ["spec.statefulSet.spec.volumeClaimTemplates"]},
]

examples["renamed"] := [
	{"old_spec": {}, "spec": served_by("a"), "at": []},
	{"old_spec": with_metadata({"name": "old"}), "spec": {}, "at": at_name, "says": `"old"`},
]
