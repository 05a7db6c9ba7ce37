package servicepackage

# Each name that a CRD asks for in its group, as [group, class, name]. Kinds and resources are named apart.
api_names(crd) := {[crd_field(crd, ["group"]), class, name] |
	kind := crd_field(crd, ["names", "kind"])
	kind != ""
	short_names := [short | some short in crd.value.spec.names.shortNames]
	some class, members in {
		"kind": [kind, name_or(crd, "listKind", concat("", [kind, "List"]))],
		"resource": array.concat([crd_field(crd, ["names", "plural"]), name_or(crd, "singular", lower(kind))], short_names),
	}
	some name in members
	name != ""
}

name_or(crd, field, fallback) := fallback if {
	crd_field(crd, ["names", field]) == ""
} else := crd_field(crd, ["names", field])

# The positions in crds of those that ask for each name.
askers[name] contains i if {
	some i, crd in crds
	some name in api_names(crd)
}

# METADATA
# title: No two CRDs of a group share a kind, list kind, plural, singular or short name
# description: The API server stores both, and never serves the second.
# custom:
#   fix: Change the name in one of the CRDs.
deny["crd-name-clash"] contains in_entry(crd, {
	"path": crd.path,
	"message": sprintf("CRD %q already has the %s name %q", [first.name, name[1], name[2]]),
	"hint": "choose another name",
}) if {
	some name, positions in askers
	count(positions) > 1
	first := crds[min(positions)]
	some i in positions
	crd := crds[i]

	# duplicate-name reports a CRD that stands twice.
	crd.name != first.name
}
