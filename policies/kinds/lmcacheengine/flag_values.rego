package lmcacheengine

import data.lib.documents

# METADATA
# title: Each flag has a value that the server takes
# description: >-
#   It stops at a number that it cannot read or that is out of range, at an unknown choice and at malformed JSON.
#   This only warns of a choice that another release or build may have, and of a number that merely works badly.
# custom:
#   fix: Correct the value as the message says.
deny["flag-value"] contains value_fault(placed, flag, kind) if {
	some i, placed in known_values
	flag := extra_flags[i]
	kind := server_flags[flag]
	is_unreadable(kind, placed.value)
}

deny["flag-value"] contains value_fault(placed, flag, kind) if {
	some flag, placed in final_values
	kind := server_flags[flag]
	is_out_of_range(kind, placed.value)
}

deny["flag-value"] contains graded(value_fault(placed, flag, kind), "warning") if {
	some flag, placed in final_values
	kind := advised_kinds[flag]
	is_out_of_range(kind, placed.value)
	not is_unreadable(server_flags[flag], placed.value)
}

deny["flag-value"] contains finding if {
	some i, placed in known_values
	flag := extra_flags[i]
	some finding in choice_faults(placed.path, flag, placed.value, flag_choices[flag], has_all_choices(flag))
}

deny["flag-value"] contains fault(placed.path, "--worker-reap-timeout-seconds must be 0, or 30 or more", "correct it") if {
	placed := final_values["--worker-reap-timeout-seconds"]
	seconds := plain_number(placed.value)
	seconds != 0
	seconds < 30
}

deny["flag-value"] contains finding if {
	some i, placed in json_values

	# Python reads these words as numbers.
	not regex.match(`\$\(|NaN|Infinity`, placed.value)
	some finding in documents.syntax_faults(document_id(i), array.concat(["spec"], placed.path), "JSON")
}

has_all_choices(flag) := release_is_known if {
	flag == "--eviction-policy"
} else := false

known_values[i] := placed if {
	some i, placed in extra_values
	not is_expanded_later(placed.value)
}

# The server converts every value of a repeated flag, but checks the range of the last only.
final_values[flag] := placed if {
	some flag, i in last_position
	placed := known_values[i]
}

value_fault(placed, flag, kind) := fault(placed.path, sprintf("%s must be %s", [flag, value_kinds[kind]]), "correct it")

json_values[i] := placed if {
	some i, placed in extra_values
	server_flags[extra_flags[i]] == "json"
	[extra_flags[i], placed.value] != ["--runtime-plugin-config", ""]
}

document_id(i) := sprintf("argument_%d", [i])

needs.documents[document_id(i)] := object.union({"path": path, "format": "json"}, own_text(placed)) if {
	some i, placed in json_values
	path := array.concat(["spec"], placed.path)
}

# Findings get their lines only in a document that is the whole field.
own_text(placed) := {} if {
	object.get(spec, placed.path, null) == placed.value
} else := {"text": placed.value}
