# METADATA
# description: >-
#   References to Secrets. Functions take an object that maps a name of your
#   choice to {"path", "name", "keys"}, with "namespace" if it is not the object's.
package lib.secrets

import data.lib.names
import data.lib.references

# METADATA
# description: The value for needs.secrets.
wanted(refs) := {id: object.remove(ref, ["keys"]) |
	some id, ref in refs
	names.is_dns_subdomain(ref.name)
}

# METADATA
# description: Entries for needs.objects. They ask whether cert-manager is about to write a missing Secret.
certificates(refs) := {_certificates_id(ref): {
	"apiVersion": "cert-manager.io/v1",
	"kind": "Certificate",
	"namespace": object.get(ref, "namespace", ""),
} |
	some id, ref in refs
	input.facts.secrets[id].exists == false
}

_certificates_id(ref) := concat("/", ["certificates", object.get(ref, "namespace", "")])

# METADATA
# description: Findings for the Secrets that do not exist. They only warn where the Secret may yet come.
missing(refs) := _impossible(refs) | {_absent(ref, input.facts.secrets[id]) |
	some id, ref in refs
	input.facts.secrets[id].exists == false
}

_impossible(refs) := {{
	"path": ref.path,
	"message": sprintf("no Secret can be named %q", [ref.name]),
	"hint": "give the name of a Secret",
} |
	some ref in refs
	not names.is_dns_subdomain(ref.name)
}

_absent(ref, secret) := _warning(ref, "does not exist yet", "nothing starts until it does") if {
	input.object.metadata.annotations["upfront.dev/await-secrets"] == "true"
} else := _warning(ref, "does not exist yet", "a Certificate is about to write it") if {
	some certificate in input.facts.objects[_certificates_id(ref)].items
	certificate.spec.secretName == ref.name
} else := _warning(ref, "does not exist", references.unread_hint(secret)) if {
	secret.unread_writers
} else := _warning(ref, "does not exist yet", sprintf("%s is about to write it", [secret.writers[0]])) if {
	secret.writers
} else := _warning(ref, "does not exist", references.dry_run_hint) if {
	input.dry_run
} else := _error(ref, "does not exist", _create_hint)

_create_hint := `create it first, or annotate this object upfront.dev/await-secrets: "true"`

# METADATA
# description: Findings for the keys that an existing Secret lacks or leaves empty.
lacking_keys(refs) := _impossible_keys(refs) | {_lacking(ref, problem) |
	some id, ref in refs
	secret := input.facts.secrets[id]
	secret.exists
	some key in ref.keys
	_is_key(key)
	problem := _key_problem(secret, key)
}

_impossible_keys(refs) := {_error(ref, sprintf("cannot have a key %q", [key]), "name one of its keys") |
	some ref in refs
	some key in ref.keys
	not _is_key(key)
}

_is_key(key) if regex.match(`^[-._a-zA-Z0-9]{1,253}$`, key)

_key_problem(secret, key) := {"message": sprintf("has no key %q", [key]), "hint": "add it"} if not key in secret.keys

_key_problem(secret, key) := {"message": sprintf("has an empty key %q", [key]), "hint": "give it a value"} if {
	key in secret.empty_keys
}

_lacking(ref, problem) := _warning(ref, problem.message, references.dry_run_hint) if {
	input.dry_run
} else := _error(ref, problem.message, problem.hint)

_error(ref, problem, hint) := {"path": ref.path, "message": sprintf("Secret %q %s", [ref.name, problem]), "hint": hint}

_warning(ref, problem, hint) := object.union(_error(ref, problem, hint), {"severity": "warning"})
