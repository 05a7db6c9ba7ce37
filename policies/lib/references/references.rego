# METADATA
# description: |
#   References to Secrets and ConfigMaps.
#   Functions take a collection of {"path", "kind", "name"}, each perhaps with:
#     namespace: if it is not the object's
#     id:        the name of its need, if you choose one
#     keys:      keys that must exist
#     key_sets:  sets of keys, of which one must be whole
#     optional:  "all" if no finding is wanted, or "object" if only the object may be absent
#     issued:    true if a Certificate is known to write it
#     mounted:   true if a pod mounts it
#     filled:    true if an empty value counts as absent
#     variable:  true if binaryData does not count
#     lenient:   true if an absent object only warns, and an unknown one is passed over in silence
#     warns:     true if every finding only warns
package lib.references

import data.lib.names
import data.lib.releases

# METADATA
# description: The value for needs.secrets or needs.configmaps. Each object is asked for once, for its first reference.
wanted(refs, kind) := {id: _need([ref | some ref in own; _id(ref) == id]) |
	own := [ref | some ref in refs; ref.kind == kind; _can_be_missing(ref)]
	some id in {_id(ref) | some ref in own}
}

_can_be_missing(ref) if {
	[ref.kind, ref.name] != ["ConfigMap", "kube-root-ca.crt"]
	names.is_plain(ref.name)
}

_id(ref) := object.get(ref, "id", concat("/", ["named", object.get(ref, "namespace", ""), ref.name]))

_need(refs) := {
	"path": path,
	"quiet": quiet,
	"name": refs[0].name,
	"namespace": object.get(refs[0], "namespace", ""),
	"keys": {key | some ref in refs; some key in _named_keys(ref)},
	"writer_kinds": (count(releases.tools) + count([ref | some ref in refs; _may_be_issued(ref)])) > 0,
} if {
	[quiet, path] := min({[_is_quiet(ref), ref.path] | some ref in refs})
}

# `kubectl apply -k` too applies workloads before custom resources, and marks them as no release's.
_may_be_issued(ref) if {
	not input.stored
	ref.kind == "Secret"
	ref.mounted
	regex.match(`(^|[-.])(m?tls|ssl|certs?|certificates?)($|[-.])`, concat("-", array.concat([ref.name], _named_keys(ref))))
	every key in _named_keys(ref) {
		key in {"tls.crt", "tls.key", "ca.crt"}
	}
}

_named_keys(ref) := array.flatten(array.concat([object.get(ref, "keys", [])], object.get(ref, "key_sets", [])))

default _is_quiet(_) := false

_is_quiet(ref) if ref.optional == "all"

_is_quiet(ref) if ref.lenient

# METADATA
# description: What is known of the object that a reference names. Undefined if that is nothing.
fact(ref) := input.facts.secrets[_id(ref)] if ref.kind == "Secret"

fact(ref) := input.facts.configmaps[_id(ref)] if ref.kind == "ConfigMap"

# METADATA
# description: The keys that a reference can see in an object that exists.
keys(ref) := {key |
	found := fact(ref)
	some list in [found.keys, _binary_keys(ref, found), _token_keys(found)]
	some key in list
}

default _binary_keys(_, _) := []

_binary_keys(ref, found) := found.binary_keys if not ref.variable

default _token_keys(_) := []

# Kubernetes adds these a moment after the Secret is made.
_token_keys(found) := ["ca.crt", "namespace", "token"] if found.type == "kubernetes.io/service-account-token"

# METADATA
# description: Findings for the objects of a kind that do not exist. They only warn where the object may yet come.
missing(refs, kind) := {_missing(ref, fact(ref)) |
	some ref in refs
	ref.kind == kind
	fact(ref).exists == false
	not ref.optional
}

_missing(ref, found) := _warning(ref, "does not exist yet", "nothing starts until it does") if {
	awaits
} else := _warning(ref, "does not exist yet", "a Certificate is about to write it") if {
	ref.issued
} else := _warning(ref, "does not exist", unread_hint(found)) if {
	found.unread_writers
} else := _warning(ref, "does not exist yet", sprintf("%s is about to write it", [found.writers[0]])) if {
	found.writers
} else := _warning(ref, "does not exist", "apply it before anything needs it") if {
	true in object.filter(ref, ["lenient", "warns"])
} else := _warning(ref, "does not exist yet", "apply it first, unless another object of this release writes it") if {
	found.writer_kinds
	count(releases.tools) > 0
} else := _warning(ref, "does not exist yet", "apply it first, unless a Certificate that is applied with this writes it") if {
	"Certificate" in found.writer_kinds
	_may_be_issued(ref)
} else := _warning(ref, "does not exist", dry_run_hint) if {
	input.dry_run
} else := _error(ref, "does not exist", `apply it first, or annotate this object upfront.dev/await-secrets: "true"`)

# METADATA
# description: Whether the author has said that what the object names will come later.
awaits if input.object.metadata.annotations["upfront.dev/await-secrets"] == "true"

# METADATA
# description: GitOps tools dry-run a whole commit before they write any of it.
dry_run_hint := "this dry-run passes, but the real write is refused unless that has changed"

# METADATA
# description: The hint for a fact whose writers could not all be read. Undefined for any other.
unread_hint(found) := sprintf("the %s objects, which may write it, could not be read", [concat(" and ", found.unread_writers)])

# METADATA
# description: Findings for the keys that existing objects of a kind lack.
lacking_keys(refs, kind) := {object.union(_lacking(ref, object.remove(problem, ["keys"])), {"subject": {"keys": problem.keys}}) |
	some ref in refs
	ref.kind == kind
	fact(ref).exists
	not ref.optional == "all"
	some problem in _key_problems(ref, keys(ref))
}

_key_problems(ref, present) := union({
	{object.union(_no_key(ref, key, present), {"keys": [key]}) | some key in ref.keys; not key in present},
	{{"message": sprintf("has an empty key %q", [key]), "hint": "give it a value", "keys": [key]} |
		ref.filled
		some key in ref.keys
		key in fact(ref).empty_keys
	},
	_key_set_problems(ref, present),
})

_key_set_problems(ref, present) := {{"message": message, "hint": "add them to it first", "keys": _named_keys(ref)} |
	count(ref.key_sets) > 0
	every key_set in ref.key_sets {
		count({key | some key in key_set} - present) > 0
	}
	choices := [concat(" and ", [json.marshal(key) | some key in key_set]) | some key_set in ref.key_sets]
	message := sprintf("needs the keys %s", [concat(", or ", choices)])
}

_no_key(ref, key, present) := {
	"message": sprintf("has the key %q only in binaryData", [key]),
	"hint": "move it to data, which is all that is read here",
} if {
	key in fact(ref).binary_keys
} else := {
	"message": sprintf("has no key %q", [key]),
	"hint": sprintf("add it to the %s first, or correct the key", [ref.kind]),
	"did_you_mean": {"word": key, "choices": present},
}

_lacking(ref, problem) := _warning(ref, problem.message, unread_hint(fact(ref))) if {
	fact(ref).unread_writers
} else := _warning(ref, problem.message, sprintf("%s may yet write it", [writer])) if {
	writer := fact(ref).writers[0]
} else := object.union(problem, _warning(ref, problem.message, problem.hint)) if {
	ref.warns
} else := _warning(ref, problem.message, dry_run_hint) if {
	input.dry_run
} else := object.union(problem, _error(ref, problem.message, problem.hint))

_error(ref, problem, hint) := {
	"path": ref.path,
	"message": sprintf("%s %q %s", [ref.kind, ref.name, problem]),
	"hint": hint,
	"subject": object.filter(ref, ["kind", "namespace", "name"]),
}

_warning(ref, problem, hint) := object.union(_error(ref, problem, hint), {"severity": "warning"})
