package servicepackage

import data.lib.paths

resources := ["spec", "resources"]

needs.documents.payload := {"path": resources, "format": "json", "base64": true} if {
	object.get(spec, "resources", "") != ""
	not exempt
}

needs.documents.old_payload := {"path": resources, "format": "json", "base64": true, "text": old_spec.resources} if {
	is_string(old_spec.resources)
	old_spec.resources != spec.resources
}

# Any value in these may be null, or of the wrong type.
payload := input.facts.documents.payload.value if not content_exempt

old_payload := input.facts.documents.old_payload.value

# The items of a list in the payload, placed. What is no list has none.
items(content, path) := [{"path": array.concat(path, [i]), "value": value} |
	is_object(content)
	list := object.get(content, path, [])
	is_array(list)
	some i, value in list
]

# The finding for a fault whose path lies in the payload.
in_payload(fault) := object.union(fault, {
	"path": resources,
	"key": fault.path,
	"message": sprintf("%s: %s", [paths.text(fault.path), fault.message]),
})

# As in_payload, for a fault of an entry that has a kind and a name.
in_entry(entry, fault) := object.union(in_payload(fault), {"message": sprintf(
	"%s %q, %s: %s",
	[entry.kind, entry.name, paths.text(fault.path), fault.message],
)})

# METADATA
# title: The payload is a JSON object in base64
# description: Nothing can be installed from a payload that does not decode.
# custom:
#   fix: Encode a JSON object in padded standard base64.
#   waivable: false
deny["resources-encoding"] contains {
	"path": resources,
	"message": encoding_problem,
	"hint": "encode a JSON object in padded standard base64",
} if {
	not content_exempt
}

encoding_problem := "is required" if {
	object.get(spec, "resources", "") in {"", null}
} else := sprintf("does not decode: %s", [syntax_problem(input.facts.documents.payload.error)]) if {
	input.facts.documents.payload.error
} else := sprintf("holds a JSON %s, not an object", [type]) if {
	type := type_name(object.get(input.facts.documents.payload, "value", null))
	type != "object"
}

syntax_problem(error) := error.message if error.line == 0

syntax_problem(error) := sprintf("%s on line %d", [error.message, error.line]) if error.line > 0
