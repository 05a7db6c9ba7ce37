package servicepackage_test

import data.lib.examples as harness
import data.servicepackage as policy

examples["wrong-namespace"] := [{"at": []}, {"metadata": {"namespace": "default"}, "at": ["metadata.namespace"]}]

examples["name-too-long"] := [
	{"metadata": {"name": sprintf("%063d", [0])}, "at": []},
	{"metadata": {"name": sprintf("%064d", [0])}, "at": ["metadata.name"]},
]

examples["identity-required"] := [{"at": []}, {"object": {"metadata": base.metadata}, "at": ["spec.name", "spec.serviceID"]}]

examples["no-version"] := [
	{"spec": {"version": ""}, "old_spec": {}, "at": []},
	{"spec": {"version": ""}, "at": ["spec.version"]},
]

examples["same-version"] := [
	{"old_spec": {"version": "0"}, "facts": changing({}, full), "at": []},
	{"old_spec": {}, "facts": changing(full, full), "at": []},
	{"old_spec": {}, "facts": changing({}, full), "at": ["spec.version"]},
]

examples["raw-resources-ignored"] := [
	{"spec": {"rawResources": []}, "at": []},
	{"spec": {"rawResources": [{"type": "a", "raw": "b"}]}, "at": ["spec.rawResources"]},
]

changing(old, new) := {"documents": {"payload": {"value": new}, "old_payload": {"value": old}}}

clearing := harness.request(base, {"spec": {"version": ""}, "old_spec": {}, "facts": refusing({"permissions": [7]}, [])})

test_clearing_the_version_passes if broken_rules == set() with input as clearing

test_clearing_the_version_asks_for_nothing if not policy.needs.documents.payload with input as clearing

test_clearing_the_version_does_not_admit_a_stored_payload if {
	broken_rules == {"resources-shape", "workload-escalation"} with input as object.union(clearing, {"fresh": true})
}

test_uninstalling_a_stored_package_checks_only_access if {
	installed := {"fresh": true, "old_object": {"status": {"currentVersion": "1"}}}
	broken_rules == {"workload-escalation"} with input as object.union(clearing, installed)
}
