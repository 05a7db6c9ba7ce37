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

# The time-out holds for a test with all its examples, so they are shared out by their rule's ID.
share(first, end) := {sprintf("%s/%d", [rule, i]): [rule, example] |
	some rule, list in examples
	rule >= first
	rule < end
	some i, example in list
}

test_example_a_to_file[name] if {
	some name, [rule, example] in share("", "flag")
	met(rule, example)
}

test_example_flag_conflict[name] if {
	some name, [rule, example] in share("flag", "flag-s")
	met(rule, example)
}

test_example_other_flag[name] if {
	some name, [rule, example] in share("flag-s", "g")
	met(rule, example)
}

test_example_g_to_h[name] if {
	some name, [rule, example] in share("g", "i")
	met(rule, example)
}

test_example_image[name] if {
	some name, [rule, example] in share("i", "in")
	met(rule, example)
}

test_example_in_to_k[name] if {
	some name, [rule, example] in share("in", "l")
	met(rule, example)
}

test_example_l_to_m[name] if {
	some name, [rule, example] in share("l", "n")
	met(rule, example)
}

test_example_n_to_z[name] if {
	some name, [rule, example] in share("n", "~")
	met(rule, example)
}

test_rule_has_a_passing_and_a_failing_example[rule] if {
	some rule, _ in object.remove(rules, harness._embedded_pod_rules)
	harness.both_ways(examples[rule])
}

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
