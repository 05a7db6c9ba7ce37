package servicepackage_test

import data.lib.examples as harness
import data.servicepackage as policy

examples["crd-unparsable"] := [
	{"facts": defining([lamps]), "at": []},
	{"facts": defining([null]), "at": first_crd},
	{"facts": lamps_with({"kind": "Pod"}), "at": first_crd},
	{"facts": lamps_with({"apiVersion": "apiextensions.k8s.io/v1beta1"}), "at": first_crd, "says": "apiVersion"},
	{"facts": lamps_with({"spec": {"versions": "v1"}}), "at": first_crd, "says": "spec.versions must be a list"},
	{"facts": object.union(defining([lamps]), {"documents": {"crd 0": {"error": {"message": "bad", "line": 1}}}}), "at": first_crd},
]

examples["crd-invalid"] := [
	{"facts": lamps_with({"metadata": {"creationTimestamp": null}}), "at": []},
	{"facts": lamps_with({"metadata": {"name": "lamps"}}), "at": first_crd, "says": `"lamps.example.com"`},
	{"facts": lamps_with({"metadata": {"name": "lamps.a"}, "spec": {"group": "a"}}), "at": first_crd, "says": "dot"},
	{"facts": lamps_with({"spec": {"names": {"kind": null}}}), "at": first_crd, "says": "kind"},
	{"facts": lamps_with({"spec": {"scope": "Global"}}), "at": first_crd, "says": "scope"},
	{"facts": lamps_with({"spec": {"versions": null}}), "at": first_crd, "says": "0 storage"},
	{"facts": lamps_with({"spec": {"versions": [stored, stored]}}), "at": first_crd, "says": "2 storage"},
	{"facts": lamps_with({"spec": {"versions": [stored, {"schema": null}]}}), "at": first_crd, "says": "versions[1]"},
]

test_a_crd_is_read_as_json_if_it_can_be if {
	needs := policy.needs with input as harness.request(base, {"facts": holding({"customResourceDefinitions": ["{}", "{a: b}"]})})
	[needs.documents["crd 0"].format, needs.documents["crd 1"].format] == ["json", "yaml"]
}

first_crd := at(["customResourceDefinitions[0]"])

stored := {"name": "v1", "storage": true, "schema": {"openAPIV3Schema": {"type": "object"}}}

lamps := {
	"apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition", "metadata": {"name": "lamps.example.com"},
	"spec": {"group": "example.com", "scope": "Cluster", "names": {"kind": "Lamp", "plural": "lamps"}, "versions": [stored]},
}

lamps_with(changes) := defining([object.union(lamps, changes)])

defining(crds) := object.union(
	holding({"customResourceDefinitions": [json.marshal(crd) | some crd in crds]}),
	{"documents": {sprintf("crd %d", [i]): {"value": crd} | some i, crd in crds}},
)
