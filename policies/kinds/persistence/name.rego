package persistence

import data.lib.names

name_path := ["spec", "statefulSet", "metadata", "name"]

# The template's metadata is looked up as labels would be, so the others need not be gone through.
needs.objects.namesakes := {
	"apiVersion": "edge.ncr.com/v1alpha1",
	"kind": "Persistence",
	"path": name_path,
	"selector": {"name": base},
	"labels_at": "spec.statefulSet.metadata",
} if {
	base != ""
}

# METADATA
# title: The template's name can name instances and node labels
# description: It starts each instance's name, and ends the keys of the two labels that pin an instance to its node.
# custom:
#   fix: Use lower-case letters, digits and inner dashes, and not the name "class".
#   waivable: false
deny["name-invalid"] contains {"path": name_path, "message": "is required", "hint": "name the template"} if {
	spec.statefulSet
	base == ""
}

deny["name-invalid"] contains {
	"path": name_path,
	"message": sprintf("%q is not a DNS label", [base]),
	"hint": "use up to 43 lower-case letters, digits and inner dashes",
} if {
	base != ""
	not names.is_dns_label(base)
}

deny["name-invalid"] contains {
	"path": name_path,
	"message": `"class" would overwrite the nodes' label node.ncr.com/class`,
	"hint": "choose another name",
} if {
	base == "class"
}

# METADATA
# title: The template's name has up to 43 characters
# description: An instance's name is 9 longer, and a StatefulSet whose name has over 52 cannot make pods.
# custom:
#   fix: Shorten the name.
#   waivable: false
deny["name-too-long"] contains {
	"path": name_path,
	"message": sprintf("has %d characters, and the pods' revision label leaves room for 43", [count(base)]),
	"hint": "shorten it",
} if {
	count(base) > 43
}

# METADATA
# title: No other Persistence of the namespace has a template of this name
# description: The two would want instances of the same names.
# custom:
#   fix: Choose another name, or change the other Persistence instead.
deny["name-taken"] contains {
	"path": name_path,
	"message": sprintf("%q is already the name of the template of Persistence %q", [base, other.metadata.name]),
	"hint": "choose another name",
} if {
	some other in input.facts.objects.namesakes.items
	other.spec.statefulSet.metadata.name == base
	other.metadata.name != input.object.metadata.name
}

# METADATA
# title: The template names no other namespace
# description: Instances are always made in the namespace of the Persistence.
# custom:
#   fix: Remove the field, or create the Persistence in that namespace.
warn["namespace-ignored"] contains {
	"path": ["spec", "statefulSet", "metadata", "namespace"],
	"message": sprintf("%q is ignored, and instances are made beside the Persistence", [namespace]),
	"hint": "remove it",
} if {
	namespace := spec.statefulSet.metadata.namespace
	not namespace in {"", object.get(input.object.metadata, "namespace", "")}
}
