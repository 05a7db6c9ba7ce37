package greptimedbstandalone_test

import data.greptimedbstandalone as policy
import data.lib.examples as harness

base := {"metadata": {"name": "db"}, "spec": {"base": {"main": {"image": "greptime/greptimedb:v1.1.4"}}}}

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

test_examples_a_to_config_r if none_fails(unmet("", "config-s"))

test_examples_config_s_to_c if none_fails(unmet("config-s", "d"))

test_examples_d_to_o if none_fails(unmet("d", "p"))

test_examples_p_to_t if none_fails(unmet("p", "u"))

test_examples_u_to_z if none_fails(unmet("u", "~"))

test_each_rule_has_a_passing_and_a_failing_example if none_fails({rule |
	some rule, _ in object.remove(rules, harness._embedded_pod_rules)
	not has_both_examples(rule)
})

has_both_examples(rule) if harness.both_ways(examples[rule])

test_every_example_is_for_a_rule if object.keys(examples) - object.keys(rules) == set()

test_the_base_object_has_no_finding if {
	union({findings | some findings in rules}) == set() with input as harness.request(base, {})
}

test_defaults_leave_the_pod_template_alone if {
	{"path": ["spec"], "value": policy.default_spec} in policy.defaults
	not "base" in object.keys(policy.default_spec)
}

test_needs if {
	spec := {"config": "a = 1", "tls": {"secretName": "cert"}, "prometheusMonitor": {"enabled": true}}
	needs := policy.needs with input as harness.request(base, {"spec": spec})
	needs.documents.config.format == "toml"
	needs.secrets.tls.name == "cert"
	needs.kinds.pod_monitor.kind == "PodMonitor"
}

main(fields) := {"base": {"main": fields}}

config(value) := {"documents": {"config": harness.document(value)}}

s3 := {"bucket": "b", "region": "r", "root": "x"}

kafka := {"brokerEndpoints": ["k:9092"]}

wal_disk := {"name": "wal", "mountPath": "/wal", "storageSize": "1Gi"}

with_wal(changes) := {"wal": {"raftEngine": {"fs": object.union(wal_disk, changes)}}}

with_data(changes) := {"datanodeStorage": {"fs": changes}}

test_a_changed_config_is_compared_with_the_old_one if {
	needs := policy.needs with input as harness.request(base, {"old_spec": {"config": "a = 1"}})
	needs.documents.old_config.text == "a = 1"
}

release(tag) := main({"image": concat(":", ["greptime/greptimedb", tag])})

extra(words) := main({"extraArgs": words})

first_extra := "spec.base.main.extraArgs[0]"

started(words) := main({"args": array.concat(["standalone", "start"], words)})

variable(name, value) := main({"env": [{"name": concat("__", ["GREPTIMEDB_STANDALONE", name]), "value": value}]})

secret_variable(name) := main({"env": [{"name": concat("__", ["GREPTIMEDB_STANDALONE", name]), "valueFrom": {}}]})

first_variable := "spec.base.main.env[0]"

wrapped := main({"command": ["/bin/wrapper"]})
