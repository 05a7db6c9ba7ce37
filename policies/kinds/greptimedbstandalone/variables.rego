package greptimedbstandalone

# The database ignores the case of a variable's name.
variable_prefix := "greptimedb_standalone__" if {
	not own_flags.env_prefix
} else := "" if {
	own_flags.env_prefix.value == ""
} else := concat("", [lower(own_flags.env_prefix.value), "__"])

# The entries of the variables that name a config key, by that key. Of two, the last counts.
# regal ignore:prefer-set-or-object-rule
variables := {name: variable_entry(name, i) | some name, i in variable_positions}

variable_positions := object.union_n([{name: i} |
	some i, variable in spec.base.main.env
	startswith(lower(variable.name), variable_prefix)
	name := replace(trim_prefix(lower(variable.name), variable_prefix), "__", ".")
	not counts_as_unset(variable)
])

counts_as_unset(variable) if {
	literal(variable) == ""
	assumed_release < [1, 0, 0]
}

literal(variable) := text if {
	not variable.valueFrom
	text := object.get(variable, "value", "")
	not is_expanded(text)
}

variable_entry(name, i) := object.union_n(array.concat(
	[{"path": ["spec", "base", "main", "env", i], "source": "variable", "subject": spec.base.main.env[i].name}],
	[converted(name, text) | text := literal(spec.base.main.env[i])],
))

# The database converts a variable by its looks, whatever the type of its key.
converted(name, text) := {"type": "bool", "value": lower(text) == "true"} if {
	lower(text) in {"true", "false"}
} else := {"type": "integer", "value": to_number(concat("", [trim(sign, "+"), digits]))} if {
	[[_, sign, digits]] := regex.find_all_string_submatch_n(`^([-+]?)0*(\d{1,19})$`, text, 1)
} else := {"type": "float"} if {
	regex.match(`^(?i)[-+]?((\d+\.?\d*|\.\d+)(e[-+]?\d+)?|inf|infinity|nan)$`, text)
} else := {"type": "array", "value": split(text, ",")} if {
	name in {"heartbeat_env_vars", "wal.broker_endpoints"}
} else := {"type": "string", "value": text}

# Whether envFrom may bring variables that the database reads.
imports_variables if {
	some source in spec.base.main.envFrom
	prefix := lower(object.get(source, "prefix", ""))
	true in {startswith(variable_prefix, prefix), startswith(prefix, variable_prefix)}
}
