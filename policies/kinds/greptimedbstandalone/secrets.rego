package greptimedbstandalone

import data.lib.objects
import data.lib.secrets
import data.lib.startup

# For each provider, the keys of its Secret and the config keys that they fill.
provider_credentials := {
	"s3": {"access-key-id": "storage.access_key_id", "secret-access-key": "storage.secret_access_key"},
	"oss": {"access-key-id": "storage.access_key_id", "access-key-secret": "storage.access_key_secret"},
	"azblob": {"account-name": "storage.account_name", "account-key": "storage.account_key"},
	"gcs": {"service-account-key": "storage.credential_path"},
}

secret_refs[provider] := {
	"path": ["spec", "objectStorage", provider, "secretName"],
	"name": name,
	"keys": object.keys(credentials),
} if {
	some provider, credentials in provider_credentials
	name := spec.objectStorage[provider].secretName
	name != ""
}

secret_refs.tls := {"path": ["spec", "tls", "secretName"], "name": spec.tls.secretName, "keys": ["tls.crt", "tls.key"]}

secret_refs.kafka := {
	"path": ["spec", "wal", "kafka", "sasl", "secretRef"],
	"name": ref.name,
	"keys": [ref[name] | some name in ["usernameKey", "passwordKey"]],
} if {
	ref := spec.wal.kafka.sasl.secretRef
}

needs.secrets := object.union(secrets.wanted(secret_refs), startup.wanted(pods_described, "Secret"))

needs.objects := object.union(startup.wanted_objects(pods_described), objects.wanted(disk_classes))

# METADATA
# title: Every Secret that is named exists
# description: >-
#   The pod cannot start without it. This only warns on a dry-run, when something
#   may yet write the Secret, or with the annotation upfront.dev/await-secrets.
# custom:
#   fix: 'Create the Secret first, or annotate the resource upfront.dev/await-secrets: "true".'
deny["secret-missing"] contains finding if some finding in secrets.missing(object.remove(secret_refs, namesakes))

deny["secret-missing"] contains {
	"path": ref.path,
	"message": sprintf("Secret %q would have the name of the one that holds the database's config", [ref.name]),
	"hint": "give it another name",
} if {
	some id in namesakes
	ref := secret_refs[id]
}

# The Secrets that cannot be waited for. If one exists, rehearsal finds the name taken.
namesakes contains id if {
	some id, secret in input.facts.secrets
	secret.exists == false
	secret_refs[id].name == concat("-", [input.object.metadata.name, "standalone"])
	has_credentials # regal ignore:non-loop-expression
}

has_credentials if {
	keys_from_secrets != set()
} else if {
	filed_credentials != set()
}

# METADATA
# title: Every Secret has the keys that are read from it, and none is empty
# description: The database would start without a credential. This only warns where the key may yet come.
# custom:
#   fix: Add the key that the message names.
deny["secret-key"] contains finding if some finding in secrets.lacking_keys(secret_refs)
