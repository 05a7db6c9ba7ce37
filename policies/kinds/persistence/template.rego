# METADATA
# title: Persistence
# description: One copy of a StatefulSet, an instance, on each selected node.
package persistence

import data.lib.paths

template_path := ["spec", "statefulSet"]

spec := spec_of(input.object)

old_spec := spec_of(input.old_object)

# Another operator's CRD may keep nulls, which mean the same as absent fields.
spec_of(resource) := {} if {
	not is_object(object.get(resource, "spec", null))
} else := resource.spec if {
	not contains(json.marshal(resource.spec), ":null")
} else := json.remove(resource.spec, null_paths(resource.spec))

null_paths(tree) := [path |
	walk(tree, [path, node])
	is_null(node)
	count(path) > 0
]

base := object.get(spec, ["statefulSet", "metadata", "name"], "")

# The instance of the node that rehearsal uses too. All hashed names have its length.
sample_name := concat("-", [base, substring(crypto.sha256("sample-node"), 0, 8)])

# The template as the sample instance has it, and its spec, both placed.
template := {"path": template_path, "value": substituted(spec)}

workload := paths.child(template, "spec")

# The maps whose keys are substituted too. Other keys are field names.
keyed_fields := {"labels", "annotations", "matchLabels", "nodeSelector"}

# controllers/persistence/render.go does the same, and the two must agree.
substituted(of) := json.patch(of.statefulSet, array.concat(value_edits, key_edits)) if {
	text := of.nameSubstitution
	text != ""
	value_edits := [{"op": "replace", "path": path, "value": replace(node, text, sample_name)} |
		walk(of.statefulSet, [path, node])
		is_string(node)
		contains(node, text)
	]
	key_edits := [{"op": "replace", "path": path, "value": rekeyed(node, text)} |
		walk(of.statefulSet, [path, node])
		is_object(node)
		path[count(path) - 1] in keyed_fields
	]
} else := of.statefulSet

# Of keys that become the same, the last in order wins.
rekeyed(map, text) := object.union_n([{replace(key, text, sample_name): replaced(map[key], text)} |
	some key in sort(object.keys(map))
])

replaced(value, text) := replace(value, text, sample_name) if {
	is_string(value)
} else := value

# METADATA
# title: The template is a StatefulSet with a spec
# description: Every instance is a copy of it.
# custom:
#   fix: Put an apps/v1 StatefulSet under spec.statefulSet. Its apiVersion and kind may be left out.
#   waivable: false
deny["template-required"] contains {"path": template_path, "message": "is required", "hint": "add a StatefulSet"} if {
	not spec.statefulSet
}

deny["template-required"] contains {"path": ["spec", "statefulSet", "spec"], "message": "is required", "hint": "add it"} if {
	spec.statefulSet
	not spec.statefulSet.spec
}

deny["template-required"] contains {
	"path": array.concat(template_path, [field]),
	"message": sprintf("%q is not %q", [written, expected]),
	"hint": "correct it, or leave it out",
} if {
	some field, expected in {"apiVersion": "apps/v1", "kind": "StatefulSet"}
	written := spec.statefulSet[field]
	not written in {"", expected}
}

# METADATA
# title: The text to substitute is not empty
# description: Empty text occurs everywhere.
# custom:
#   fix: Use a placeholder such as $INSTANCE, or remove the field.
deny["substitution-empty"] contains {
	"path": ["spec", "nameSubstitution"],
	"message": "is empty",
	"hint": `use a placeholder such as "$INSTANCE", or remove the field`,
} if {
	spec.nameSubstitution == ""
}

# METADATA
# title: The text to substitute occurs in the template
# description: Otherwise one of the two is probably misspelt, and all instances share what should differ.
# custom:
#   fix: Spell the placeholder as the template does, or remove the field.
warn["substitution-unused"] contains {
	"path": ["spec", "nameSubstitution"],
	"message": sprintf("%q does not occur in the template", [spec.nameSubstitution]),
	"hint": "spell it as the template does, or remove the field",
} if {
	spec.nameSubstitution != ""
	template.value == spec.statefulSet
}
