package greptimedbstandalone

# METADATA
# title: No credential is written into the resource
# description: Whoever may read the resource, or the repository that holds it, reads the credential.
# custom:
#   fix: Move it to a Secret, and name that in secretName, secretRef or a variable's valueFrom.
warn["inline-credential"] contains finding_at(entry, "is visible to all who can read this resource", hint) if {
	some [entry, hint] in (filed_credentials | passed_credentials)
}

# The credentials that go into the config file, and so into the managed Secret, each with its hint.
filed_credentials contains [spec_entry(["wal", "kafka", "sasl", "password"]), "use secretRef instead"] if {
	spec.wal.kafka.sasl.password != ""
}

filed_credentials contains [spec_entry(["tracing", "headers", header]), secret_hint("logging.otlp_headers.")] if {
	some header, value in spec.tracing.headers
	is_credential(concat(".", ["logging.otlp_headers", header]), value)
}

filed_credentials contains [entry_of(key), secret_hint(key.name)] if {
	some key in config
	key.type != "table"
	is_credential(key.name, key.value)
}

passed_credentials contains [entry, "take it from a Secret with valueFrom"] if {
	some name, entry in variables
	is_credential(name, object.get(entry, "value", entry.type))
}

passed_credentials contains [own_flags.user_provider, secret_hint("user_provider")] if {
	is_credential("user_provider", own_flags.user_provider.value)
}

spec_entry(path) := {"path": array.concat(["spec"], path), "source": "spec", "subject": ""}

# The reconciler keeps the same values out of the ConfigMap. A Go test compares the two.
is_credential(name, value) if {
	definitions[name].credential
	value != ""
}

is_credential("user_provider", value) if {
	is_string(value)
	contains(value, "=")
	not regex.match(`^(static_user_provider:file|watch_file_user_provider):`, value)
}

is_credential(name, value) if {
	contains(name, "headers.")
	regex.match(`^(logging\.otlp_|export_metrics\.remote_write\.)headers\.`, name)
	regex.match(`headers\..*(?i:auth|cookie|credential|dsn|key|pass|secret|signature|team|token)`, name)
	value != ""
}

secret_hint(name) := "mount a file of users from a Secret, and write static_user_provider:file:PATH" if {
	name == "user_provider"
} else := "give it in a variable GREPTIMEDB_STANDALONE__LOGGING__OTLP_HEADERS__NAME, from a Secret" if {
	startswith(name, "logging.otlp_headers.")
} else := "move it to a Secret"
