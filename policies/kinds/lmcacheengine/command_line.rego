package lmcacheengine

# These read extraArgs as the server's parser, Python's argparse, does. All are keyed by position.

arguments[i] := expanded(argument) if {
	is_array(spec.extraArgs)
	some i, argument in spec.extraArgs
	is_string(argument)
}

expanded(argument) := concat("", [prefix, short_variables[name]]) if {
	endswith(argument, ")")
	[[_, prefix, name]] := regex.find_all_string_submatch_n(`^(--[\w-]+=|)\$\(([^()]+)\)$`, argument, 1)
} else := argument

# A negative number is a value, and so is text with a space.
extra_flags[i] := unabbreviated(split(argument, "=")[0]) if {
	some i, argument in arguments
	regex.match(`^-[^\d.= ][^= ]*(=|$)`, argument)
}

unabbreviated(word) := word if {
	server_flags[word]
} else := flag if {
	strings.any_prefix_match(flag_names, word)
	[flag] := [name | some name in flag_names; startswith(name, word)]
} else := object.get({"-h": "--help"}, word, word)

flag_names := object.keys(server_flags)

is_inline(i) if contains(arguments[i], "=")

takes_one_value(i) if not server_flags[extra_flags[i]] in {"switch", "list"}

# The value of each flag that takes one, and where it stands.
extra_values[i] := value_after(i) if {
	some i, _ in extra_flags
	takes_one_value(i)
}

value_after(i) := {"path": ["extraArgs", i], "value": substring(arguments[i], indexof(arguments[i], "=") + 1, -1)} if {
	is_inline(i)
} else := {"path": ["extraArgs", i + 1], "value": arguments[i + 1]} if {
	not extra_flags[i + 1]
}

flag_positions[flag] contains i if some i, flag in extra_flags

# Of a repeated flag, the last counts.
# A comprehension is built once, where a rule would search the list anew for each flag.
# regal ignore:prefer-set-or-object-rule
last_position := {flag: max(positions) | some flag, positions in flag_positions}

last_value(flag) := extra_values[last_position[flag]]

has_value(flag) if last_value(flag).value != ""

is_switched_on(flag) if last_position[flag] > object.get(last_position, concat("", ["--no-", trim_prefix(flag, "--")]), -1)

# The value that the server gets for a generated flag, and the field that it comes from.
effective_value(flag) := last_value(flag) if {
	last_position[flag]
} else := {"path": path, "value": object.get(spec, path, null)} if {
	path := split(generated_flags[flag], ".")
}

# METADATA
# title: The server can parse its arguments
# description: It stops at a flag without its value, and at a value that belongs to no flag.
# custom:
#   fix: Write each flag and each value as an item of its own.
deny["flag-syntax"] contains fault(["extraArgs", i], sprintf("%s has no value", [flag]), "add one as the next item") if {
	some i, flag in extra_flags
	takes_one_value(i)
	not extra_values[i]
}

deny["flag-syntax"] contains fault(["extraArgs", i], sprintf("%s takes no value", [flag]), "write the flag alone") if {
	some i, flag in extra_flags
	server_flags[flag] == "switch"
	is_inline(i)
}

deny["flag-syntax"] contains fault(["extraArgs", i], "is neither a flag nor a flag's value", hint) if {
	some i, argument in arguments
	not extra_flags[i]
	expects_no_value(i - 1)
	not is_expanded_later(argument)
	hint := "write each flag and each value as an item of its own, and no value after a switch"
}

deny["flag-syntax"] contains fault(["extraArgs", i], "makes the server print its help and exit", "remove it") if {
	some i, flag in extra_flags
	flag == "--help"
}

deny["flag-syntax"] contains fault(["coordinator", "advertiseIP"], "would be read as a flag", "give an address") if {
	matches(spec.coordinator.advertiseIP, `^-[^\d. ][^ ]*$`)
}

# The generated arguments, which come first, are complete.
expects_no_value(-1)

expects_no_value(i) if server_flags[extra_flags[i]] == "switch"

expects_no_value(i) if {
	extra_flags[i]
	is_inline(i)
}

expects_no_value(i) if extra_values[i - 1].path[1] == i

# METADATA
# title: The server knows every flag
# description: It stops at any other. This only warns, since releases and builds differ in their flags.
# custom:
#   fix: Correct the spelling, or check that the image has the flag.
warn["flag-unknown"] contains object.union(finding, suggestion(i, flag)) if {
	some i, flag in extra_flags
	not server_flags[flag]
	not is_expanded_later(flag)
	message := "is no known flag of LMCache, which stops at one that it lacks"
	finding := fault(["extraArgs", i], message, "check that the image has it")
}

# Each suggestion is a search through all flags, so a very long list gets them only at its start.
suggestion(i, flag) := {"did_you_mean": {"word": flag, "choices": flag_names}} if {
	i < 50
} else := {}
