package servicepackage

needs.documents[crd_document(entry)] := {"path": resources, "format": crd_format(entry.value), "text": entry.value} if {
	some entry in crd_texts
}

crd_texts := [entry | some entry in items(payload, ["customResourceDefinitions"]); is_string(entry.value)]

crd_document(entry) := sprintf("crd %d", [entry.path[1]])

# The reconciler chooses alike.
crd_format(text) := "json" if json.is_valid(text)

else := "yaml"

# METADATA
# title: Each CRD entry is one v1 CustomResourceDefinition
# description: Kubernetes no longer serves v1beta1, and a package installs no other kind from this list.
# custom:
#   fix: Write one apiextensions.k8s.io/v1 CustomResourceDefinition, in YAML or JSON, in each entry.
#   waivable: false
deny["crd-unparsable"] contains in_payload({
	"path": entry.path,
	"message": problem,
	"hint": "write one apiextensions.k8s.io/v1 CustomResourceDefinition",
}) if {
	some entry in crd_texts
	some problem in parse_problems[entry.path]
}

# A comprehension, because OPA evaluates a partial rule anew for each key that is asked of it.
# regal ignore:prefer-set-or-object-rule
parse_problems := {entry.path: document_problems(input.facts.documents[crd_document(entry)]) | some entry in crd_texts}

document_problems(document) := {sprintf("does not parse: %s", [syntax_problem(document.error)])} if {
	document.error
} else := {"is no CustomResourceDefinition"} if {
	not is_crd(document)
} else := {"has another apiVersion than apiextensions.k8s.io/v1"} if {
	object.get(document.value, "apiVersion", "") != "apiextensions.k8s.io/v1"
} else := {inner_text(fault) | some fault in type_faults(nodes(without_schemas(document.value), shape_of.crd, []))}

is_crd(document) if document.value.kind == "CustomResourceDefinition"

# Schemas are most of a CRD, and are left to the API server.
without_schemas(crd) := json.remove(crd, [["spec", "versions", sprintf("%v", [i]), "schema", "openAPIV3Schema"] |
	some i, served in crd.spec.versions
	is_object(served.schema.openAPIV3Schema)
])

crds := [{"kind": "CRD", "name": name, "path": entry.path, "value": outline, "whole": whole} |
	some entry in crd_texts
	parse_problems[entry.path] == set()
	whole := input.facts.documents[crd_document(entry)].value
	outline := without_nulls(without_schemas(whole))
	name := object.get(outline, ["metadata", "name"], "")
]

# METADATA
# title: Each CRD is one that Kubernetes accepts
# description: The API server checks a CRD's name, group, kind, scope and versions.
# custom:
#   fix: Correct the CRD.
deny["crd-invalid"] contains in_entry(crd, {"path": crd.path, "message": message, "hint": hint}) if {
	some [crd, message, hint] in crd_problems
}

crd_problems contains [crd, "its name is not PLURAL.GROUP", sprintf("name it %q", [name])] if {
	some crd in crds
	name := concat(".", [crd_field(crd, ["names", "plural"]), crd_field(crd, ["group"])])
	crd.name != name
}

crd_problems contains [crd, "spec.group has no dot", "use a domain such as example.com"] if {
	some crd in crds
	not contains(crd_field(crd, ["group"]), ".")
}

crd_problems contains [crd, sprintf("spec.names.%s is required", [field]), "set it"] if {
	some crd in crds
	some field in ["kind", "plural"]
	crd_field(crd, ["names", field]) == ""
}

crd_problems contains [crd, sprintf("%q is not a scope", [scope]), "use Namespaced or Cluster"] if {
	some crd in crds
	scope := crd_field(crd, ["scope"])
	not scope in {"Namespaced", "Cluster"}
}

crd_problems contains [crd, sprintf("has %d storage versions", [stored]), "mark exactly one"] if {
	some crd in crds
	stored := count([served | some served in crd.value.spec.versions; served.storage])
	stored != 1
}

crd_problems contains [crd, sprintf("spec.versions[%d] has no schema.openAPIV3Schema", [i]), "add one"] if {
	some crd in crds
	some i, served in crd.whole.spec.versions
	object.get(served, ["schema", "openAPIV3Schema"], null) == null
}

crd_field(crd, path) := object.get(crd.value, array.concat(["spec"], path), "")
