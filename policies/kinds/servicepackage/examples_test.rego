package servicepackage_test

import data.lib.examples as harness
import data.servicepackage as policy

base := {
	"metadata": {"name": "lamp", "namespace": "kappital-system"},
	"spec": {"serviceID": "", "name": "lamp", "version": "1", "resources": "e30="},
}

rules := harness.by_rule({"deny": policy.deny, "warn": policy.warn})

# One rule at a time keeps the examples well within the default time-out of `opa test`.
findings_of(rule) := union({{f | some f in policy.deny[rule]}, {f | some f in policy.warn[rule]}})

met(rule, example) if harness.met(example, findings_of(rule)) with input as harness.request(base, example)

# A test with named cases runs traced, and six times slower. So these tests print the names of the cases that fail.
none_fails(names) if {
	print("failing:", names) # regal ignore:print-or-trace-call
	count(names) == 0
}

# The time-out holds for a test with all its examples, so they are shared out by their rule's ID.
unmet(first, end) := {sprintf("%s/%d", [rule, i]) |
	some rule, list in examples
	rule >= first
	rule < end
	some i, example in list
	not met(rule, example)
}

test_examples_a_to_q if none_fails(unmet("", "r"))

test_examples_r_to_z if none_fails(unmet("r", "~"))

test_each_rule_has_a_passing_and_a_failing_example if none_fails({rule |
	some rule, _ in object.remove(rules, harness._embedded_pod_rules)
	not has_both_examples(rule)
})

has_both_examples(rule) if harness.both_ways(examples[rule])

broken_rules contains rule if {
	some rule, findings in rules
	findings != set()
}

test_a_full_payload_has_no_finding if broken_rules == set() with input as harness.request(base, {"facts": holding(full)})

# Whatever is put wherever, a rule reports it, and no rule fails.
test_a_mistyped_value_is_a_shape_fault if {
	mistyped := {path: json.patch(full, [{"op": "replace", "path": path, "value": wrong}]) |
		walk(full, [path, value])
		path != []
		wrong := object.get({"string": 7, "number": "7", "array": {"a": 7}, "object": [7]}, type_name(value), "")
	}
	count(mistyped) > 0 # regal ignore:non-loop-expression
	none_fails({path | some path, payload in mistyped; not has_shape_fault(payload)})
}

has_shape_fault(payload) if {
	"resources-shape" in broken_rules with input as harness.request(base, {"facts": holding(payload)})
}

full := object.union(granting([pod_reader]), deploying({"replicas": 1}))

holding(payload) := {"documents": {"payload": {"value": payload}}}

at(keys) := [concat("", ["spec.resources: ", key]) | some key in keys]

workload_spec := {
	"selector": {"matchLabels": {"app": "a"}},
	"template": {"metadata": {"labels": {"app": "a"}}, "spec": {"containers": [{"name": "main", "image": "a:1"}]}},
}

running(list, changes) := {"workload": {list: [{"name": "a", "spec": object.union(workload_spec, changes)}]}}

deploying(changes) := running("deployments", changes)

with_pod(changes) := deploying({"template": {"spec": changes}})

in_spec(fields) := at([concat("", ["workload.deployments[0].spec.", field]) | some field in fields])

pod_reader := {"verbs": ["get"], "apiGroups": [""], "resources": ["pods"]}

granting(list) := {"permissions": [{"serviceAccountName": "lamp", "rules": list}]}

first_rule := at(["permissions[0].rules[0]"])
