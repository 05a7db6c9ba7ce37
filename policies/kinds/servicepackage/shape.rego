package servicepackage

import data.lib.paths
import data.lib.quantity

shape_of := data.kinds.servicepackage.shapes # regal ignore:unresolved-reference

# METADATA
# title: The payload's values have the right types, and its keys the right case
# description: >-
#   A value of the wrong type does not decode. A key in another letter case is
#   ignored by upfront but read by Kappital, so it would pass unjudged.
# custom:
#   fix: Correct the value or the key.
#   waivable: false
deny["resources-shape"] contains in_payload(fault) if some fault in payload_type_faults

# Without a key this is ratcheted only while the whole payload stays as it is.
deny["resources-shape"] contains object.remove(in_payload(fault), ["key"]) if {
	some fault in miscased
	fault_matters(fault)
}

miscased := [{"path": node.path, "message": "the key is in the wrong letter case", "hint": sprintf("write %q", [known])} |
	some node in unknown_nodes
	some known in other_cases(node)
]

# Inside a workload's spec, only the account decides what is granted.
fault_matters(fault) if count(fault.path) <= 4

fault_matters(fault) if fault.path[0] == "permissions"

fault_matters(fault) if startswith(upper(fault.path[count(fault.path) - 1]), "SERVICEACCOUNT")

# METADATA
# title: The payload has only known keys
# description: Nothing is installed from an unknown key.
# custom:
#   fix: Correct or remove the key.
warn["unknown-key"] contains in_payload({
	"path": node.path,
	"message": "the key is unknown, and ignored",
	"hint": "remove it",
	"did_you_mean": {"word": node.step, "choices": object.keys(node.parent)},
}) if {
	some node in unknown_nodes
	parent_path(node.path) in {[], ["workload"]}
	other_cases(node) == set()
}

warn["unknown-key"] contains in_payload(fault) if {
	some fault in miscased
	not fault_matters(fault)
}

payload_nodes := array.flatten(array.concat(
	[nodes(payload, shape_of.payload, [])],
	[nodes(entry.value.spec.template, shape_of.template, array.concat(entry.path, ["spec", "template"])) |
		some entry in workload_entries(payload)
	],
))

payload_type_faults := type_faults(payload_nodes)

unknown_nodes := [node | some node in payload_nodes; not expected(node)]

other_cases(node) := {known | some known, _ in node.parent; upper(lower(known)) == upper(lower(node.step))}

# Whether the rules that take types for granted may read an entry of the payload.
well_typed(entry) if {
	every fault in payload_type_faults {
		array.slice(fault.path, 0, count(entry.path)) != entry.path
	}
}

# The values below root, each with its parent's shape. hack/generate describes shapes.
nodes(root, shape, prefix) := [node |
	is_object(root)
	walk(root, [path, holder])
	type_name(holder) in {"object", "array"}
	parent := shape_at(shape, path)
	holds(parent, holder)
	some step, value in holder

	# Most values are strings where strings belong, and need no closer look.
	object.get(parent, step, "") != type_name(value)
	node := {"path": array.flatten([prefix, path, [step]]), "value": value, "step": step, "parent": parent}
]

# A path that passes through no list needs no translation.
shape_at(shape, path) := found if {
	found := object.get(shape, path, null)
	found != null
} else := object.get(shape, [shape_step(step) | some step in path], null)

parent_path(path) := array.slice(path, 0, count(path) - 1)

shape_step(step) := "[]" if is_number(step)

else := step

# What lies inside a value of the wrong type is not judged.
holds(parent, holder) if {
	parent["[]"]
	is_array(holder)
}

holds(parent, holder) if {
	is_object(parent)
	is_object(holder)
	not parent["[]"]
}

expected(node) := node.parent["{}"]

expected(node) := node.parent[shape_step(node.step)]

type_faults(placed) := {{
	"path": node.path,
	"message": sprintf("must be %s, not %s", [type_names[type], described(node.value)]),
	"hint": "correct the value",
} |
	some node in placed
	type := type_of(expected(node))
	type != type_name(node.value)
	not fits(type, node.value)
	not is_null_field(node)
}

is_null_field(node) if {
	node.value == null
	is_string(node.step)
}

type_of(shape) := shape if {
	is_string(shape)
} else := "list" if {
	shape["[]"]
} else := "object"

type_names := {
	"string": "a string", "bool": "true or false", "list": "a list", "object": "an object",
	"int32": "a 32-bit integer", "int64": "an integer", "quantity": "a quantity", "int-or-string": "an integer or a string",
}

described(value) := object.get(
	{"string": "this string", "number": "this number", "boolean": "a boolean", "array": "a list", "object": "an object"},
	type_name(value),
	"null",
)

# Strings and objects go by the names that Rego gives them.
fits("bool", value) if is_boolean(value)

fits("list", value) if is_array(value)

fits("int32", value) if is_integer(value, 2147483648)

fits("int64", value) if is_integer(value, 9223372036854775808)

fits("quantity", value) if is_number(quantity.parse(value))

fits("int-or-string", value) if is_string(value)

fits("int-or-string", value) if is_integer(value, 2147483648)

is_integer(value, bound) if {
	is_number(value)
	value < bound
	value + bound >= 0
	round(value) == value
}

# A null field is an absent one.
without_nulls(value) := json.remove(value, [[sprintf("%v", [step]) | some step in path] | walk(value, [path, null])])

# The finding's words for a fault inside a document that the payload embeds.
inner_text(fault) := sprintf("%s %s", [paths.text(fault.path), fault.message])
