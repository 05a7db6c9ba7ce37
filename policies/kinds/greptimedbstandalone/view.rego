package greptimedbstandalone

import data.lib.paths

# The config that the database gets: flags beat the file, and the file beats variables.
# In the file, configMergeStrategy decides between spec.config and the generated keys.
#
# An entry is one value, and where it comes from:
#   path, key: the author's field, and the key in spec.config
#   source:    "spec", "config", "flag" or "variable"
#   subject:   what a message calls it
#   value:     absent if only the pod will know it, as with a Secret's
#
# Undefined for a key that keeps the database's default.
effective(name) := found if {
	found := overrides[name]
} else := generated_entry(name) if {
	file_is_read
}

# The entries of the keys that the author names outside the spec's own fields. It is usually empty,
# so a rule that starts here costs next to nothing.
# regal ignore:prefer-set-or-object-rule
overrides := {name: winner(name) | some name in authored_names; definitions[name]}

authored_names := union({
	{key.name | some key in config; key.type != "table"},
	object.keys(variables),
	{name | own_flags != {}; some name, _ in flag_entries},
})

winner(name) := found if {
	found := flag_entries[name]
} else := config_entry(name) if {
	file_is_read
} else := variables[name] if {
	not file_sets(name)
}

config_entry(name) := entry if {
	key := split(name, ".")
	value := object.get(user_config, key, null)
	value != null
	not yields_to_generated(name)
	entry := {"path": ["spec", "config"], "key": key, "source": "config", "subject": name, "value": value}
}

yields_to_generated(name) if {
	operator_first
	name in generated_keys
}

entry_of(key) := {
	"path": ["spec", "config"],
	"key": key.path,
	"source": "config",
	"subject": paths.text(key.path),
	"value": key.value,
}

generated_entry(name) := found if {
	found := {"path": generated_field(name), "source": "spec", "subject": "", "value": generated[name]}
} else := {"path": generated_field(name), "source": "spec", "subject": ""} if {
	name in keys_from_secrets
}

# The file wins over a variable even with an empty value.
file_sets(name) if {
	file_is_read
	object.get(user_config, split(name, "."), null) != null
} else if {
	file_is_read
	name in generated_keys
}

# The value of a key, or the database's default. Undefined if only the pod will know it.
value_or(name, fallback) := fallback if {
	not effective(name)
} else := effective(name).value

text_override(name) := overrides[name] if is_string(overrides[name].value)

finding_at(entry, problem, hint) := object.union(
	object.filter(entry, ["path", "key"]),
	{"message": trim_space(concat(" ", [entry.subject, problem])), "hint": hint},
)

# A finding that only warns where the database may not get the entry as it is written.
fault(entry, problem, hint) := found if {
	found := softened(finding_at(entry, problem, hint), doubt(entry))
} else := finding_at(entry, problem, hint)

doubt(entry) := "unless the container's own command changes that" if {
	entry.source != "spec"
	is_wrapped
} else := "unless your own config file sets it" if {
	entry.source == "variable"
	has_own_file
}

softened(finding, condition) := finding if {
	finding.severity
} else := object.union(finding, {"severity": "warning", "message": concat(", ", [finding.message, condition])})

# The finding for a key that is empty or absent, although the entry cause requires it.
absence(name, _, hint) := fault(effective(name), "must not be empty", hint) if effective(name).value in {"", []}

absence(name, cause, hint) := unless_imported(omission(name, cause, hint)) if {
	not effective(name)
	not input.facts.documents.config.error
	not has_own_file
}

omission(name, cause, hint) := {"path": generated_field(name), "message": "is required", "hint": hint} if {
	cause.source == "spec"
} else := fault(cause, sprintf("needs %s, which nothing sets", [name]), sprintf("set %s", [name]))

unless_imported(finding) := softened(finding, "unless envFrom supplies it") if {
	imports_variables
} else := finding
