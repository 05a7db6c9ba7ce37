package lmcacheengine

import data.lib.secrets
import data.lib.startup

auth_path := ["spec", "l2Backend", "resp", "authSecretRef"]

master_path := ["spec", "l2Backend", "serde", "aesgcm", "masterKeySecretRef"]

auth_ref := ref if {
	ref := spec.l2Backend.resp.authSecretRef
	is_string(ref.name)
	ref.name != ""
}

foreign_namespace := auth_ref.namespace if {
	not auth_ref.namespace in {"", null, object.get(input.object, ["metadata", "namespace"], "")}
}

needs.access.auth := {
	"path": array.concat(auth_path, ["namespace"]),
	"verb": "get",
	"resource": "secrets",
	"namespace": foreign_namespace,
	"name": auth_ref.name,
}

secret_refs.auth := {"path": auth_path, "name": auth_ref.name, "keys": ["password"]} if {
	not foreign_namespace
	not auth_is_copy
}

# Until access is known to be allowed the Secret is not even read, so no reply can depend on it.
secret_refs.auth := {"path": auth_path, "name": auth_ref.name, "namespace": foreign_namespace, "keys": ["password"]} if {
	input.facts.access.auth.allowed == true
}

secret_refs.master := {"path": master_path, "name": name, "keys": ["master"]} if {
	name := spec.l2Backend.serde.aesgcm.masterKeySecretRef.name
	not name in {"", null}
}

needs.secrets := object.union(secrets.wanted(secret_refs), startup.wanted(pods_described, "Secret"))

# METADATA
# title: The author may read a Secret that is copied from another namespace
# description: The copy lands where the author can read it. The reply is the same whether or not the Secret exists.
# custom:
#   fix: Ask for the right to get that Secret, or use one in the engine's namespace.
#   waivable: false
deny["secret-forbidden"] contains {
	"path": array.concat(auth_path, ["namespace"]),
	"message": sprintf("the requester may not get Secret %q in namespace %q", [auth_ref.name, foreign_namespace]),
	"hint": "have somebody who may get it submit the engine, or use a Secret in this namespace",
} if {
	input.facts.access.auth.allowed == false
}

# METADATA
# title: Every Secret that is named exists
# description: No pod starts without it. This only warns where the Secret may yet come, or on a dry-run.
# custom:
#   fix: Create the Secret first, or annotate the engine upfront.dev/await-secrets.
deny["secret-missing"] contains finding if some finding in secrets.missing(secret_refs)

# METADATA
# title: The login has a password, and the master key Secret has the key master
# description: The server would start without its credential. This only warns where the key may yet come.
# custom:
#   fix: Add the key that the message names.
deny["secret-key"] contains finding if some finding in secrets.lacking_keys(secret_refs)

# METADATA
# title: The login is not its own copy
# description: The copy, NAME-resp-auth, is overwritten and is deleted with the engine.
# custom:
#   fix: Give the Secret another name.
#   waivable: false
deny["secret-is-copy"] contains {
	"path": array.concat(auth_path, ["name"]),
	"message": sprintf("%q is the name of the engine's own copy", [auth_ref.name]),
	"hint": "give the Secret another name",
} if {
	auth_is_copy
}

auth_is_copy if {
	auth_ref.name == concat("", [engine_name, "-resp-auth"])
	not foreign_namespace
}
