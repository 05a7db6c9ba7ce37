package persistence_test

with_terms(terms) := {"nodeSelectorTerms": terms}

matching(key, operator, values) := with_terms([{"matchExpressions": [{"key": key, "operator": operator, "values": values}]}])

at_expression(field) := [concat(".", ["spec.nodeSelectorTerms[0].matchExpressions[0]", field])]

by_name := {"matchFields": [{"key": "metadata.name", "operator": "In", "values": ["a"]}]}

examples["term-empty"] := [
	{"spec": with_terms([by_name]), "at": []},
	{"spec": with_terms([{}, {"matchExpressions": []}]), "at": ["spec.nodeSelectorTerms[0]", "spec.nodeSelectorTerms[1]"]},
]

examples["term-operator"] := [
	{"spec": matching("a", "Gt", ["1"]), "at": []},
	{"spec": matching("a", "in", ["1"]), "at": at_expression("operator")},
	{"spec": with_terms([{"matchExpressions": [{}]}]), "at": at_expression("operator")},
]

examples["term-values"] := [
	{"spec": matching("a", "In", ["", "b"]), "at": []},
	{"spec": matching("a", "Exists", []), "at": []},
	{"spec": matching("a", "Gt", ["0"]), "at": []},
	{"spec": matching("a", "Lt", ["09223372036854775807"]), "at": []},
	{"spec": matching("a", "Lt", ["9223372036854775808"]), "at": at_expression("values")},
	{"spec": matching("a", "Gt", ["-1"]), "at": at_expression("values")},
	{"spec": matching("a", "Gt", ["1", "2"]), "at": at_expression("values")},
	{"spec": matching("a", "NotIn", []), "at": at_expression("values")},
	{"spec": matching("a", "DoesNotExist", ["b"]), "at": at_expression("values")},
	{"spec": matching("a", "In", ["b c"]), "at": at_expression("values"), "says": "not a label value"},
]

examples["term-key"] := [
	{"spec": matching("node.ncr.com/other", "Exists", []), "at": []},
	{"spec": matching("a b", "Exists", []), "at": at_expression("key")},
	{"spec": matching("node.ncr.com/db", "Exists", []), "at": at_expression("key")},
	{"spec": matching("edge.node.com/db", "DoesNotExist", []), "at": at_expression("key")},
]

examples["term-field"] := [
	{"spec": with_terms([by_name]), "at": []},
	{
		"spec": with_terms([{"matchFields": [{"key": "spec.unschedulable", "operator": "Exists"}]}]),
		"at": [
			"spec.nodeSelectorTerms[0].matchFields[0].key",
			"spec.nodeSelectorTerms[0].matchFields[0].operator",
			"spec.nodeSelectorTerms[0].matchFields[0].values",
		],
	},
]

examples["terms-ored"] := [
	{"spec": with_terms([by_name]), "at": []},
	{"spec": with_terms([by_name, by_name]), "at": ["spec.nodeSelectorTerms"]},
]

examples["all-nodes"] := [
	{"spec": with_terms([by_name]), "at": []},
	{"spec": with_terms([]), "at": ["spec.nodeSelectorTerms"]},
]
