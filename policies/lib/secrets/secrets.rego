# METADATA
# description: >-
#   References to Secrets whose keys must have values, judged by lib.references. Functions take an object that
#   maps a name of your choice to {"path", "name", "keys"}, with "namespace" if it is not the object's.
package lib.secrets

import data.lib.names
import data.lib.references

_references(refs) := [object.union(ref, {
	"id": id,
	"kind": "Secret",
	"keys": [key | some key in ref.keys; _is_key(key)],
	"filled": true,
	"issued": _is_issued(ref),
}) |
	some id, ref in refs
	names.is_dns_subdomain(ref.name)
]

_is_key(key) if regex.match(`^[-._a-zA-Z0-9]{1,253}$`, key)

default _is_issued(_) := false

_is_issued(ref) if {
	some certificate in input.facts.objects[_certificates_id(ref)].items
	certificate.spec.secretName == ref.name
}

_certificates_id(ref) := concat("/", ["certificates", object.get(ref, "namespace", "")])

# METADATA
# description: The value for needs.secrets.
wanted(refs) := references.wanted(_references(refs), "Secret")

# METADATA
# description: >-
#   Entries for needs.objects. They ask whether cert-manager is about to write a missing
#   Secret, which upfront looks for by itself unless the catalog is off.
certificates(refs) := {_certificates_id(ref): {
	"apiVersion": "cert-manager.io/v1",
	"kind": "Certificate",
	"namespace": object.get(ref, "namespace", ""),
} |
	some id, ref in refs
	input.facts.secrets[id].exists == false
}

# METADATA
# description: Findings for the Secrets that do not exist. They only warn where the Secret may yet come.
missing(refs) := references.missing(_references(refs), "Secret") | {{
	"path": ref.path,
	"message": sprintf("no Secret can be named %q", [ref.name]),
	"hint": "give the name of a Secret",
} |
	some ref in refs
	not names.is_dns_subdomain(ref.name)
}

# METADATA
# description: Findings for the keys that an existing Secret lacks or leaves empty.
lacking_keys(refs) := references.lacking_keys(_references(refs), "Secret") | {{
	"path": ref.path,
	"message": sprintf("Secret %q cannot have a key %q", [ref.name, key]),
	"hint": "name one of its keys",
} |
	some ref in refs
	some key in ref.keys
	not _is_key(key)
}
