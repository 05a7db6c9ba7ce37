package greptimedbstandalone

# Why the database does not read a variable as the author meant. Undefined if it does.
variable_trouble(name) := "unchecked" if {
	contains(name, "[")
} else := "shadowed" if {
	file_sets(name)
} else := "shadowed" if {
	file_sets(enclosing_array(name))
} else := "in array" if {
	enclosing_array(name)
} else := "unknown" if {
	variable_definition(name) == {}
} else := "unchecked" if {
	definitions[name].unchecked
} else := "unread" if {
	definitions[name].when
	not selector({"path": split(name, ".")}) in definitions[name].when
} else := "shadowed" if {
	definitions[name].type == "table"
	file_is_read
	strings.any_prefix_match(generated_tables, concat("", [name, "."]))
} else := "mistyped" if {
	variables[name].type
	not fits(variable_definition(name).type, typed_variable(name))
} else := "overridden" if {
	flag_entries[name]
}

# The variables that have each trouble.
# regal ignore:prefer-set-or-object-rule
troubled_variables := {why: entries |
	found := {name: variable_trouble(name) | some name, _ in variables}
	some why in {reason | some reason in found}
	entries := {name: variables[name] | some name, reason in found; reason == why}
}

variable_definition(name) := definition_of(name, last_step(name))

typed_variable(name) := object.union(variables[name], {"name": name, "definition": variable_definition(name)})

enclosing_array(name) := found if {
	some found in ["region_engine", "storage.providers", "logging.tracing_sample_ratio.rules"]
	startswith(name, concat("", [found, "."]))
}

# METADATA
# title: Every GREPTIMEDB_STANDALONE__ variable has its key's type
# description: >-
#   The database turns a value that reads as a number or a boolean into one, and stops if the key wants a string.
#   A variable cannot reach into an array such as region_engine: it turns the array into a table.
# custom:
#   fix: Correct the value, or set the key in spec.config.
deny["variable-type"] contains fault(variable, problem, "correct the value, or set the key in spec.config") if {
	some name, _ in troubled_variables.mistyped
	variable := typed_variable(name)
	problem := sprintf("must be %s, and the database reads it as %s", [
		expected(variable.definition),
		replace(written(variable), "this", "another"),
	])
}

deny["variable-type"] contains fault(variable, problem, hint) if {
	some name, variable in troubled_variables["in array"]
	problem := sprintf("turns the array %s into a table, which stops the database", [enclosing_array(name)])
	hint := sprintf("set the key in spec.config, under [[%s]]", [enclosing_array(name)])
}

# METADATA
# title: Every variable for the database takes effect
# description: It may name no key, or a key that is not read, or the config file or a flag may set its key.
# custom:
#   fix: Correct the name, or set the field that the message names.
warn["variable-no-effect"] contains finding_at(variable, "is overridden by the config file", hint) if {
	some name, variable in troubled_variables.shadowed
	hint := sprintf("remove it, and use %s", [file_origin(name)])
}

warn["variable-no-effect"] contains finding_at(variable, "is overridden by a command-line flag", hint) if {
	some name, variable in troubled_variables.overridden
	hint := flag_hint(name)
}

warn["variable-no-effect"] contains finding_at(variable, unread_problem(key), "remove it") if {
	some name, variable in troubled_variables.unread
	key := {"path": split(name, "."), "definition": definitions[name]}
}

warn["variable-no-effect"] contains unknown_key_finding(variable, name) if {
	variable_prefix != ""
	some name, variable in troubled_variables.unknown
}

warn["variable-no-effect"] contains {
	"path": ["spec", "base", "main", "env", i],
	"message": sprintf("%s lacks the prefix of the variables that the database reads", [variable.name]),
	"hint": sprintf("start it with %s", [upper(variable_prefix)]),
} if {
	some i, variable in spec.base.main.env
	regex.match(`^(?i)greptime.*__`, variable.name)
	not startswith(lower(variable.name), variable_prefix)
}

file_origin(name) := concat(".", generated_field(name)) if {
	not config_entry(name)
	name in generated_keys
} else := "spec.config"
