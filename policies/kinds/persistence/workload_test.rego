package persistence_test

own_labels := with_spec({"selector": {"matchLabels": {"$X": "$X"}}, "template": {"metadata": {"labels": {"$X": "$X"}}}})

examples["selector-mismatch"] := [
	{"spec": substituting("$X", own_labels), "at": []},
	{"object": bare(with_spec({})), "at": ["spec.statefulSet.spec.selector"]},
	{"spec": selecting_instance({"operator": "NotIn", "values": ["other"]}), "at": []},
	{"spec": selecting_instance({"operator": "DoesNotExist"}), "at": ["spec.statefulSet.spec.selector.matchExpressions[0]"]},
	{"spec": with_spec({"selector": {"matchLabels": {"app": "other"}}}), "at": ["spec.statefulSet.spec.selector"]},
]

selecting_instance(expression) := with_spec({"selector": {"matchExpressions": [keyed]}}) if {
	keyed := object.union(expression, {"key": "persistence.edge.ncr.com/instance"})
}

examples["replicas-negative"] := [
	{"spec": with_spec({"replicas": 0}), "at": []},
	{"spec": with_spec({"replicas": -1}), "at": ["spec.statefulSet.spec.replicas"]},
]

examples["label-invalid"] := [
	{"spec": substituting("$X", with_metadata({"labels": {"a": "$X"}})), "at": []},
	{"spec": with_metadata({"labels": {"a": "$X"}}), "at": ["spec.statefulSet.metadata.labels.a"]},
]

examples["pod-invalid"] := [
	{"spec": substituting("$X", with_pod({"nodeName": "", "containers": [{"name": "$X", "image": "a"}]})), "at": []},
	{"spec": with_pod({"containers": []}), "at": ["spec.statefulSet.spec.template.spec.containers"]},
	{
		"spec": with_pod({"nodeName": "a", "restartPolicy": "Never"}),
		"at": ["spec.statefulSet.spec.template.spec.nodeName", "spec.statefulSet.spec.template.spec.restartPolicy"],
	},
]

required_affinity := {"requiredDuringSchedulingIgnoredDuringExecution": {"nodeSelectorTerms": [{}]}}

examples["own-placement"] := [
	{"spec": with_pod({"nodeSelector": {}, "affinity": {"podAntiAffinity": {}}}), "at": []},
	{"spec": with_pod({"nodeSelector": {"a": "b"}}), "at": ["spec.statefulSet.spec.template.spec.nodeSelector"]},
	{
		"spec": with_pod({"affinity": {"nodeAffinity": required_affinity}}),
		"at": ["spec.statefulSet.spec.template.spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution"],
	},
]
