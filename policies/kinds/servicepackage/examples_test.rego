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

test_example[name] if {
	some rule, list in examples
	some i, example in list
	name := sprintf("%s/%d", [rule, i])
	harness.met(example, findings_of(rule)) with input as harness.request(base, example)
}

test_rule_has_a_passing_and_a_failing_example[rule] if {
	some rule, _ in object.remove(rules, harness._embedded_pod_rules)
	harness.both_ways(examples[rule])
}

broken_rules contains rule if {
	some rule, findings in rules
	findings != set()
}

test_a_full_payload_has_no_finding if broken_rules == set() with input as harness.request(base, {"facts": holding(full)})

# Whatever is put wherever, a rule reports it, and no rule fails.
test_a_mistyped_value_is_a_shape_fault[name] if {
	walk(full, [path, value])
	path != []
	wrong := object.get({"string": 7, "number": "7", "array": {"a": 7}, "object": [7]}, type_name(value), "")
	name := json.marshal(path)
	request := harness.request(base, {"facts": holding(json.patch(full, [{"op": "replace", "path": path, "value": wrong}]))})
	"resources-shape" in broken_rules with input as request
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
