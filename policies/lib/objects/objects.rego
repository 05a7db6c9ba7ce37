# METADATA
# description: >-
#   References to objects of any kind but Secret. Functions take {"path", "apiVersion", "kind", "name"}, perhaps
#   with "namespace", with "lenient" if an unknown object is passed over in silence, and with "instead",
#   a list of the {"apiVersion", "kind"} that an author may have meant.
package lib.objects

import data.lib.names

# METADATA
# description: Entries for needs.objects. Each object is asked for once, for its first reference, in any version that is served.
wanted(refs) := {id: _need(first) |
	named := [ref | some ref in refs; is_string(ref.name); names.is_plain(ref.name)]
	some id in {_id(ref) | some ref in named}
	first := min({[ref.path, ref] | some ref in named; _id(ref) == id})[1]
}

_need(ref) := object.union(
	object.filter(ref, ["path", "apiVersion", "kind", "name", "namespace"]),
	{"reference": true, "quiet": object.get(ref, "lenient", false)},
)

_id(ref) := sprintf("named/%s/%s/%v/%v", [ref.apiVersion, ref.kind, object.get(ref, "namespace", ""), ref.name])

# METADATA
# description: The object that a reference names. Undefined if it is absent or unknown.
found(ref) := input.facts.objects[_id(ref)].items[0]

# METADATA
# description: Whether the object is known not to exist.
is_absent(ref) if input.facts.objects[_id(ref)] == {"items": []}

# METADATA
# description: The finding for an absent object. upfront adds the namespace, and looks for what may have been meant.
absence(ref, hint) := {
	"path": ref.path,
	"message": sprintf("%s %q does not exist", [ref.kind, ref.name]),
	"hint": hint,
	"subject": object.filter(ref, ["kind", "namespace", "name"]),
	"absent": object.filter(ref, ["apiVersion", "instead"]),
}
