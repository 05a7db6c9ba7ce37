package servicepackage_test

import data.lib.examples as harness
import data.servicepackage as policy

examples["rbac-escalation"] := [
	{"facts": holding(full), "at": []},
	{"facts": refusing(full, ["get"]), "at": []},
	{"facts": refusing(granting([reading(2000)]), ["escalate", "bind"]), "at": []},
	{"facts": refusing(full, ["escalate"]), "at": first_rule, "says": "get pods;"},
	{"facts": refusing(full, ["bind"]), "at": first_rule},
	{"facts": refusing(granting([{"verbs": ["*"], "nonResourceURLs": ["/a/*"]}]), ["get"]), "at": first_rule, "says": "* /a/*"},
	{
		"facts": refusing(granting([{"verbs": ["get"], "apiGroups": ["apps"], "resources": ["*/scale"], "resourceNames": ["a"]}]), []),
		"at": first_rule, "says": "get *.apps/scale named a",
	},
	{"facts": refusing(granting([reading(7)]), []), "at": first_rule, "says": "and 2 more"},
	{"facts": refusing(granting([reading(1501)]), ["get"]), "at": at(["permissions"]), "says": "1501"},
]

test_guard_mode_asks_for_all_rights_where_kappital_may_read_more[name] if {
	some name, documents in {
		"repeated": {"payload": {"value": {}, "repeats_keys": true}},
		"miscased": {"payload": {"value": {"Permissions": []}}},
		"too large": {},
	}
	request := harness.request(base, {"facts": {"documents": documents}})
	policy.needs.access == {} with input as request
	guarded := object.union(request, {"parameters": {"guard_only": true}})
	answers := {id: {"allowed": false} | policy.needs.access[id]} with input as guarded
	count(findings_of("rbac-escalation")) == 1 with input as object.union(guarded, {"facts": {"access": answers}})
}

reading(length) := object.union(pod_reader, {"resourceNames": [sprintf("%d", [i]) | some i in numbers.range(1, length)]})
