package servicepackage_test

import data.lib.examples as harness
import data.servicepackage as policy

examples["crd-escalation"] := [
	{"facts": holding({"customResourceDefinitions": ["a"]}), "at": []},
	{"facts": refusing({"customResourceDefinitions": []}, []), "at": []},
	{"facts": refusing({"customResourceDefinitions": ["a"]}, ["create", "update"]), "at": []},
	{"facts": refusing({"customResourceDefinitions": ["a"]}, ["create"]), "at": at(["customResourceDefinitions"]), "says": "update"},
]

examples["workload-escalation"] := [
	{"facts": refusing(full, ["create"]), "at": []},
	{"facts": refusing(full, []), "at": at(["permissions", "workload.deployments"]), "says": "deployments in kappital-system"},
	{"facts": refusing(running("daemonSets", {"replicas": "two"}), []), "at": at(["workload.daemonSets"]), "says": "daemonsets"},
]

# The facts for a requester who may use only some verbs, after the two rounds that needs take.
refusing(payload, verbs) := answered(answered(holding(payload), verbs), verbs)

answered(facts, verbs) := object.union(facts, {"access": answers}) if {
	# regal ignore:with-outside-test-context
	needs := policy.needs with input as harness.request(base, {"facts": facts})
	answers := {id: {"allowed": need.verb in verbs} | some id, need in needs.access}
}
