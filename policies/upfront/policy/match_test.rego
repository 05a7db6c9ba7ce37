package policy_test

import data.lib.examples as harness
import data.policy

base := {"metadata": {"name": "p"}, "spec": {"match": {"kinds": [{"apiVersion": "example.com/v1", "kind": "Widget"}]}}}

parameters := {"cluster_kinds": ["Namespace"], "exempt_namespaces": ["kube-system"]}

rules := harness.by_rule({"deny": policy.deny, "warn": policy.warn})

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

test_only_kubernetes_own_kinds_are_looked_up if {
	spec := {"match": {"kinds": [{"apiVersion": "example.com/v1", "kind": "A"}, {"apiVersion": "apps/v1", "kind": "B"}]}}
	needs := policy.needs with input as harness.request(base, {"spec": spec}) with input.parameters as parameters
	[need.kind | some need in needs.kinds] == ["B"]
}

matching(api_version, kind) := {"match": {"kinds": [{"apiVersion": api_version, "kind": kind}]}}

first := ["spec.match.kinds[0]"]

examples["match-kind"] := [
	{"spec": matching("v1", "Pod"), "at": []},
	{"spec": matching("*/v1", "Pod"), "at": first},
	{"spec": matching("v1", "secrets"), "at": first},
	{"spec": matching("apps/*", "*"), "at": []},
	{"spec": matching("*/*", "Pod"), "at": first},
	{"spec": object.union(matching("*/*", "Pod"), {"gatekeeper": {}}), "at": []},
]

examples["match-protected"] := [
	{"spec": matching("example.com/v1", "Secret"), "at": []},
	{"spec": matching("v1", "Secret"), "at": first},
	{"spec": matching("coordination.k8s.io/v1", "Lease"), "at": first},
	{"spec": matching("authentication.k8s.io/v1", "TokenReview"), "at": first},
	{"spec": matching("admissionregistration.k8s.io/v1", "MutatingWebhookConfiguration"), "at": first},
	{"spec": matching("upfront.dev/v1alpha1", "Policy"), "at": first},
	{"spec": matching("*/*", "Secret"), "at": first},
	{"spec": {"gatekeeper": {"inventory": [{"apiVersion": "v1", "kind": "Service"}]}}, "at": []},
	{"spec": {"gatekeeper": {"inventory": [{"apiVersion": "v1", "kind": "Secret"}]}}, "at": ["spec.gatekeeper.inventory[0]"]},
]

scope(namespaced) := {"kinds": {"spec.match.kinds[0]": {"served": true, "namespaced": namespaced}}}

examples["match-cluster-scoped"] := [
	{"spec": matching("v1", "Pod"), "facts": scope(true), "at": []},
	{"spec": matching("v1", "Namespace"), "facts": scope(false), "at": []},
	{"facts": scope(false), "at": []},
	{"spec": matching("storage.k8s.io/*", "CSIDriver"), "facts": scope(false), "at": first},
	{"spec": matching("storage.k8s.io/v1", "CSIDriver"), "facts": scope(false), "at": first, "says": "CSIDriver.storage.k8s.io"},
]

examples["match-namespaces"] := [
	{"spec": {"match": {"namespaces": ["a"], "namespaceSelector": {}}}, "at": []},
	{
		"spec": {"match": {"namespaces": ["team_*"], "namespaceSelector": {"matchExpressions": [{"key": "a", "operator": "In"}]}}},
		"at": ["spec.match.namespaces[0]", "spec.match.namespaceSelector.matchExpressions[0]"],
	},
	{"spec": {"gatekeeper": {"webhook": {"excludedNamespaces": ["a-*"]}}}, "at": []},
	{
		"spec": {"gatekeeper": {
			"webhook": {"objectSelector": {"matchExpressions": [{"key": "a", "operator": "In"}]}},
			"sync": {"excludedNamespaces": ["a_b"]},
		}},
		"at": ["spec.gatekeeper.sync.excludedNamespaces[0]", "spec.gatekeeper.webhook.objectSelector.matchExpressions[0]"],
	},
]

examples["match-exempt"] := [
	{"spec": {"match": {"namespaces": ["a"]}}, "at": []},
	{"spec": {"match": {"namespaces": ["kube-system"]}}, "at": ["spec.match.namespaces[0]"]},
]
