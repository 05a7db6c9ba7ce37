package lmcacheengine_test

import data.lib.examples as harness
import data.lmcacheengine as policy

base := {
	"metadata": {"name": "cache", "namespace": "team", "uid": "1"},
	"spec": object.union(policy.default_spec, {"l1": {"sizeGB": 8}}),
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

test_examples_a_to_e if none_fails(unmet("", "f"))

test_examples_f_to_h if none_fails(unmet("f", "i"))

test_examples_i_to_z if none_fails(unmet("i", "~"))

test_each_rule_has_a_passing_and_a_failing_example if none_fails({rule |
	some rule, _ in object.remove(rules, harness._embedded_pod_rules)
	not has_both_examples(rule)
})

has_both_examples(rule) if harness.both_ways(examples[rule])

test_the_base_object_has_no_finding if {
	union({findings | some findings in rules}) == set() with input as harness.request(base, {})
}

test_defaults_turn_no_feature_on if {
	defaults := policy.defaults with input as harness.request(base, {"spec": resp({})})
	{default_value.path | some default_value in defaults} == {["spec"], ["spec", "l2Backend"], ["spec", "l2Backend", "resp"]}
}

needs(example) := result if {
	request := harness.request(base, example)

	# regal ignore:with-outside-test-context
	result := policy.needs with input as request
}

found(id, metadata) := {"objects": {id: {"items": [{"metadata": metadata}]}}}

resp(fields) := {"l2Backend": {"resp": object.union({"host": "redis", "port": 6379}, fields)}}

raw(config) := {"l2Backend": {"raw": {"type": "fs", "config": config}}}

aesgcm(ref) := {"l2Backend": {"serde": {"aesgcm": {"masterKeySecretRef": ref}}}}

monitor(fields) := {"prometheus": {"serviceMonitor": object.union({"enabled": true}, fields)}}

extra(arguments) := {"extraArgs": arguments}

tagged(tag, fields) := object.union({"image": {"tag": tag}}, fields)

variable(name, value) := {"env": [{"name": name, "value": value}]}

# An example with one --l2-adapter, and the fact that gives its parsed value.
extra_adapter(value, expected) := object.union(expected, {
	"spec": extra(["--l2-adapter", json.marshal(value)]),
	"facts": {"documents": {"argument_0": {"value": value}}},
})
