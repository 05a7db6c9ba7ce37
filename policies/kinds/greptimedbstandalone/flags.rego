package greptimedbstandalone

import data.lib.images

# METADATA
# title: The database can parse its command line
# description: >-
#   It stops on a flag that it lacks, a flag that is given twice, a missing value and a stray word.
#   This only warns behind another command, and of a flag that an unknown release may have.
# custom:
#   fix: Remove or correct the argument. The spec has fields for the ports, TLS and the config.
deny["command-line"] contains in_this_release(object.union(finding, suggestion(option))) if {
	start_position
	some option in options
	not known_flags[option.subject]
	not option.subject in {"--", "--help", "-h", "--version", "-V"}
	not is_expanded(option.subject)
	finding := fault(object.union(option, {"subject": ""}), "is not a flag of the database", "remove it")
}

deny["command-line"] contains in_this_release(fault(option, problem, "remove it, or change the image")) if {
	start_position
	some option in options
	problem := unavailability(known_flags[option.subject])
}

deny["command-line"] contains fault(option, "makes the database print a text and exit", "remove it") if {
	some option in options
	option.subject in {"--help", "-h", "--version", "-V"}
}

deny["command-line"] contains fault(option, "repeats a generated flag, which stops the database", hint) if {
	some sets, positions in flag_positions
	hint := sprintf("remove it, and use %s", [concat(".", generated_flags[sets].path)])
	some option in object.filter(options, positions)
}

# A global flag may stand once more before the subcommand.
deny["command-line"] contains fault(option, "repeats a flag, which stops the database", "give it once") if {
	some sets, positions in flag_positions
	not generated_flags[sets]
	after_start := [position | some position in positions; position > start_position]
	some option in object.filter(options, array.slice(after_start, 1, count(after_start)))
}

deny["command-line"] contains fault(option, problem, hint) if {
	start_position
	some i, option in options
	[problem, hint] := misuse(i, known_flags[option.subject])
}

deny["command-line"] contains fault(word_entry(i), problem, hint) if {
	start_position
	some i in stray_positions
	not is_expanded(words[i].value)
	[problem, hint] := stray_problem(words[i])
}

deny["command-line"] contains fault(word_entry(0), "does not lead to a subcommand of the database", hint) if {
	words != []
	not start_position
	not has_other_subcommand
	hint := `write "standalone" and "start" as separate words, or use extraArgs`
}

deny["command-line"] contains fault(flag, "has no such mode", hint) if {
	flag := own_flags["tls.mode"]
	not flag.value in {"disable", "prefer", "require", "verify-ca", "verify-full"}
	hint := "use disable, prefer, require, verify-ca or verify-full"
}

suggestion(option) := {"did_you_mean": {"word": option.subject, "choices": object.keys(known_flags)}}

unavailability(flag) := sprintf("is a flag only from %s", [images.version_text(flag.since)]) if {
	assumed_release < flag.since
} else := sprintf("was removed in %s", [images.version_text(flag.until)]) if {
	assumed_release >= flag.until
}

misuse(i, flag) := ["takes no value", "remove the value"] if {
	flag.switch
	options[i].attached
} else := ["lacks its value", "add it; join one that starts with a dash to the flag with ="] if {
	not flag.switch
	not argument(i)
} else := [`stands before "standalone start"`, "move it behind"] if {
	not flag.global
	i < start_position
}

word_entry(i) := {"path": words[i].path, "source": "flag", "subject": ""}

# The database takes no operands, and after "--" every word is one.
stray_positions contains i if some i in array.slice(operands, 2, count(operands))

stray_positions contains i + 1 if {
	some i, option in options
	option.subject == "--"
	words[i + 1]
}

stray_problem(word) := ["names the subcommand, which the generated arguments repeat", "keep only the program"] if {
	word in generated_words
} else := ["is neither a flag nor a flag's value", "remove it; a switch takes no value, and other flags take one"]

# Whether the words may start something that these rules do not know.
has_other_subcommand if words[operands[0]].value in {"datanode", "flownode", "frontend", "metasrv", "cli", "user"}

has_other_subcommand if {
	some i in operands
	is_expanded(words[i].value)
}

# METADATA
# title: The generated arguments are kept
# description: args replaces them all, so the ports, TLS, the config file and extraArgs are not passed.
# custom:
#   fix: Use extraArgs to add arguments.
warn["args-override"] contains {
	"path": ["spec", "base", "main", "args"],
	"message": "replaces the generated ports, TLS, config file and extraArgs",
	"hint": "use extraArgs to add to them",
} if {
	args_replaced
}
