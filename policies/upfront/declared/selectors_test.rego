package declared_test

selecting(fields) := {"selectors": [reference(["spec", "a"], ["Widget"], fields)]}

widgets := [{"kind": "Widget", "metadata": {"name": "w", "labels": {"app": "web"}}, "spec": {"selector": {"app": "db"}}}]

test_selectors if none_fails({name |
	some name, [fields, value, expected] in {
		"selects": [{}, {"app": "web"}, []],
		"a LabelSelector": [{}, {"matchLabels": {"app": "web"}}, []],
		"empty": [{"selectorAt": "spec.selector"}, {}, []],
		"empty, written out": [{"selectorAt": "spec.selector"}, {"matchLabels": {}, "matchExpressions": []}, []],
		"selects nothing": [{}, {"app": "db"}, ["warning selector-unmatched spec.a: selects no Widget"]],
		"refuses": [{"severity": "error"}, {"app": "db"}, ["error selector-unmatched spec.a"]],
		"selected": [{"selectorAt": "spec.selector"}, {"app": "db", "tier": "a"}, []],
		"not selected": [{"selectorAt": "spec.selector"}, {"app": "web"}, ["warning selector-unmatched spec.a: no Widget selects"]],
	}
	not met({"object": {"spec": {"a": value}}, "cluster": widgets, "input": {"parameters": selecting(fields)}, "finds": expected})
})
