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
		"a placeholder": [{"severity": "error"}, {"app": "${APP}"}, []],
		"no operator": [{}, {"matchExpressions": [{"key": "app", "operator": "in"}]}, ["warning selector-unmatched"]],
		"refuses": [{"severity": "error"}, {"app": "db"}, ["error selector-unmatched spec.a"]],
		"selected": [{"selectorAt": "spec.selector"}, {"app": "db", "tier": "a"}, []],
		"not selected": [{"selectorAt": "spec.selector"}, {"app": "web"}, ["warning selector-unmatched spec.a: no Widget selects"]],
	}
	not met({"object": {"spec": {"a": value}}, "cluster": widgets, "input": {"parameters": selecting(fields)}, "finds": expected})
})

test_two_groups_have_a_kind_of_one_name if {
	targets := [{"apiVersion": version, "kind": "Widget"} | some version in ["a.io/v1", "b.io/v1"]]
	met({
		"object": {"spec": {"a": {"app": "db"}}}, "cluster": widgets,
		"input": {"parameters": {"selectors": [declared(["spec", "a"], {"targets": targets})]}},
		"finds": ["warning selector-unmatched spec.a: selects no Widget"],
	})
}
