package persistence_test

import data.lib.examples as harness
import data.persistence as policy

base := {"metadata": {"name": "p", "namespace": "shop"}, "spec": {"statefulSet": {
	"metadata": {"name": "db"},
	"spec": {
		"selector": {"matchLabels": {"app": "db"}},
		"template": {"metadata": {"labels": {"app": "db"}}, "spec": {"containers": [{"name": "db", "image": "db"}]}},
	},
}}}

rules := harness.by_rule({"deny": policy.deny, "warn": policy.warn})

# One rule at a time keeps the examples well within the default time-out of `opa test`.
findings_of(rule) := union({{f | some f in policy.deny[rule]}, {f | some f in policy.warn[rule]}})

met(rule, example) if harness.met(example, findings_of(rule)) with input as harness.request(base, example)

# A test with named cases runs traced, and six times slower. So these tests print the names of the cases that fail.
none_fails(names) if {
	print("failing:", names) # regal ignore:print-or-trace-call
	count(names) == 0
}

test_examples if none_fails({sprintf("%s/%d", [rule, i]) |
	some rule, list in examples
	some i, example in list
	not met(rule, example)
})

test_each_rule_has_a_passing_and_a_failing_example if none_fails({rule |
	some rule, _ in object.remove(rules, harness._embedded_pod_rules)
	not has_both_examples(rule)
})

has_both_examples(rule) if harness.both_ways(examples[rule])

test_the_base_object_has_no_finding if {
	union({findings | some findings in rules}) == set() with input as harness.request(base, {})
}

test_null_is_absent if {
	spec := object.union(with_pod({"nodeName": null, "affinity": null}), {"nodeSelectorTerms": null, "nameSubstitution": null})
	union({findings | some findings in rules}) == set() with input as harness.request(base, {"spec": spec})
}

test_needs if policy.needs.objects.namesakes.kind == "Persistence" with input as harness.request(base, {})

with_metadata(fields) := {"statefulSet": {"metadata": fields}}

with_spec(fields) := {"statefulSet": {"spec": fields}}

with_pod(fields) := with_spec({"template": {"spec": fields}})

substituting(text, spec) := object.union(spec, {"nameSubstitution": text})

bare(spec) := {"metadata": base.metadata, "spec": spec}

letters(length) := concat("", ["a" | some _ in numbers.range(1, length)])

claim(name, size) := {
	"metadata": {"name": name},
	"spec": {"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": size}}},
}

with_claims(claims) := with_spec({"volumeClaimTemplates": claims})
