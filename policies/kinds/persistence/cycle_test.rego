package persistence_test

import data.lib.examples as harness
import data.persistence as policy

following(namespace, name, key) := {
	"metadata": {"namespace": namespace, "name": name},
	"spec": object.union(with_metadata({"name": name}), matching(key, "Exists", [])),
}

among(list, others) := {"objects": {list: {"items": others}}}

by_pin_of_a := matching("node.ncr.com/a", "DoesNotExist", [])

a_follows_db := following("shop", "a", "edge.node.com/db")

examples["term-cycle"] := [
	{"spec": by_pin_of_a, "facts": among("everywhere", [following("shop", "a", "zone")]), "at": []},
	{"spec": by_pin_of_a, "facts": among("everywhere", [following("shop", "b", "node.ncr.com/db")]), "at": []},
	{"spec": matching("example.com/a", "Exists", []), "facts": among("everywhere", [a_follows_db]), "at": []},
	{"spec": by_pin_of_a, "facts": among("everywhere", [object.union(a_follows_db, {"metadata": {"name": "p"}})]), "at": []},
	{
		"spec": by_pin_of_a,
		"facts": among("everywhere", [object.union(a_follows_db, {"metadata": {"deletionTimestamp": "2026-01-01T00:00:00Z"}})]),
		"at": [],
	},
	{"spec": by_pin_of_a, "facts": among("everywhere", [a_follows_db]), "at": at_expression("key")},
	{
		"spec": by_pin_of_a,
		"facts": among("everywhere", [following("x", "a", "node.ncr.com/p"), following("y", "p", "node.ncr.com/db")]),
		"at": at_expression("key"),
	},
]

test_other_namespaces_are_read_only_for_a_pin if {
	policy.needs.objects.everywhere with input as harness.request(base, {"spec": by_pin_of_a})
	by_class := harness.request(base, {"spec": matching("node.ncr.com/class", "Exists", [])})
	not policy.needs.objects.everywhere with input as by_class
}
