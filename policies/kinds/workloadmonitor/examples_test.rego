package workloadmonitor_test

import data.lib.examples as harness
import data.workloadmonitor as policy

base := {"metadata": {"name": "shop"}, "spec": {"selector": {"app": "shop"}}}

rules := harness.by_rule({"deny": policy.deny, "warn": policy.warn})

test_example[name] if {
	some rule, list in examples
	some i, example in list
	name := sprintf("%s/%d", [rule, i])
	harness.met(example, {hinted(finding) | some finding in rules[rule]}) with input as harness.request(base, example)
}

test_rule_has_a_passing_and_a_failing_example[rule] if {
	some rule, _ in rules
	harness.both_ways(examples[rule])
}

test_the_base_object_has_no_finding if {
	union({findings | some findings in rules}) == set() with input as harness.request(base, {})
}

# The engine takes an absent hint from the rule's custom.fix.
hinted(finding) := object.union({"hint": "custom.fix"}, finding)
