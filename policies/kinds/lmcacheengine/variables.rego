package lmcacheengine

variable_positions[variable.name] contains i if {
	is_array(spec.env)
	some i, variable in spec.env
	is_string(variable.name)
}

# The variables whose value the spec itself gives. Of a repeated one, the last counts.
# regal ignore:prefer-set-or-object-rule
variables := {name: {"path": ["env", i, "value"], "value": value} |
	some name, positions in variable_positions
	i := max(positions)
	not is_object(object.get(spec.env[i], "valueFrom", null))
	value := object.get(spec.env[i], "value", "")
	is_string(value)
	not is_expanded_later(value)
}

# Only these are put into arguments, so that a small spec cannot expand to a huge one.
# regal ignore:prefer-set-or-object-rule
short_variables := {name: placed.value | some name, placed in variables; count(placed.value) <= 4096}

has_variable(of, name) if {
	some variable in of.env
	variable.name == name
	some field in ["value", "valueFrom"]
	not variable[field] in {"", null}
}

# The server reads each of these numbers unless it gets one of the flags.
fallback_variables := {
	"LMCACHE_COORDINATOR_HEARTBEAT_INTERVAL": {"--coordinator-heartbeat-interval"},
	"LMCACHE_COORDINATOR_EVENT_FLUSH_INTERVAL": {"--coordinator-event-flush-interval", "--coordinator-l2-event-flush-interval"},
}

# METADATA
# title: Each variable has a value that the server takes
# description: It stops at an interval that is no number above 0, and Python itself at a malformed PYTHONHASHSEED.
# custom:
#   fix: Correct the value as the message says.
deny["variable-value"] contains value_fault(placed, variable.name, "positive") if {
	some variable in spec.env
	is_read_instead_of(fallback_variables[variable.name])
	placed := variables[variable.name]
	is_no_interval(placed.value)
}

deny["variable-value"] contains fault(placed.path, `PYTHONHASHSEED must be "random" or from 0 to 4294967295`, "correct it") if {
	some variable in spec.env
	variable.name == "PYTHONHASHSEED"
	variable.value != "0"
	placed := variables.PYTHONHASHSEED
	not is_hash_seed(placed.value)
}

is_read_instead_of(flags) if {
	not is_object(object.get(spec, "coordinator", null))
	not predates(spec.image, flags_since["--coordinator-event-flush-interval"])
	flags & object.keys(last_position) == set()
}

is_no_interval(text) if is_out_of_range("positive", text)

is_no_interval(text) if {
	text != ""
	is_unreadable("positive", text)
}

is_hash_seed(text) if text in {"", "random"}

is_hash_seed(text) if {
	[[_, digits]] := regex.find_all_string_submatch_n(`^\s*\+?0*(\d{1,10})$`, text, 1)
	to_number(digits) <= 4294967295
}
