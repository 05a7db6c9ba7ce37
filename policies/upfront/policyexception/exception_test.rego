package policyexception_test

import data.lib.examples as harness
import data.policyexception as policy

base := {"metadata": {"name": "e"}, "spec": {"rules": ["a", "p/b"], "reason": "why", "expires": "2030-01-31T00:00:00+01:00"}}

parameters := {"waivable_rules": ["a"], "all_rules": ["a", "b"]}

rules := harness.by_rule({"deny": policy.deny})

test_example[name] if {
	some rule, list in examples
	some i, example in list
	name := sprintf("%s/%d", [rule, i])
	harness.met(example, rules[rule]) with input as harness.request(base, example) with input.parameters as parameters
}

test_rule_has_a_passing_and_a_failing_example[rule] if {
	some rule, _ in rules
	harness.both_ways(examples[rule])
}

examples["exception-reason"] := [{"at": []}, {"spec": {"reason": " "}, "at": ["spec.reason"]}]

examples["exception-expiry"] := [{"at": []}, {"spec": {"expires": "2030-01-31t00:00:00z"}, "at": ["spec.expires"]}]

examples["exception-rule"] := [{"at": []}, {"spec": {"rules": ["b", "c"]}, "at": ["spec.rules[0]", "spec.rules[1]"]}]

examples["exception-kind"] := [
	{"spec": {"objects": [{"kind": "*"}]}, "at": []},
	{"spec": {"objects": [{"namespace": "shop"}]}, "at": ["spec.objects[0].kind"], "says": `write "*"`},
]
