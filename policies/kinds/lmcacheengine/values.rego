package lmcacheengine

import data.lib.hosts

# What a flag, a variable or an adapter's key may hold, as a message says it.
value_kinds := {
	"text": "text",
	"name": "text that is not empty",
	"host": "a bare host name or IP address",
	"endpoints": `text like "host:6379,other:6379"`,
	"boolean": "true or false",
	"object": "an object",
	"integer": "a whole number",
	"count": "a whole number above 0",
	"number": "a number",
	"capacity": "a number of 0 or more",
	"positive": "a number above 0",
	"fraction": "a number above 0 and at most 1",
}

is_kind("text", value) if is_string(value)

is_kind("name", value) if matches(value, `(?s).`)

is_kind("host", value) if {
	is_string(value)
	hosts.is_host(value)
}

is_kind("endpoints", value) if matches(value, `^[\s,]*([^,]+:\s*0*[1-9]\d*\s*(,[\s,]*|$))+$`)

is_kind("boolean", value) if is_boolean(value)

is_kind("object", value) if is_object(value)

is_kind("number", value) if is_number(value)

is_kind("integer", value) if {
	is_number(value)
	round(value) == value
}

is_kind("count", value) if {
	is_number(value)
	round(value) == value
	value > 0
}

is_kind("capacity", value) if {
	is_number(value)
	value >= 0
}

is_kind("positive", value) if {
	is_number(value)
	value > 0
}

is_kind("fraction", value) if {
	is_number(value)
	value > 0
	value <= 1
}

matches(value, pattern) if {
	is_string(value)
	regex.match(pattern, value)
}

# The kubelet replaces $(NAME) in arguments and variables, so admission cannot tell what such text will be.
is_expanded_later(value) if matches(value, `\$\(`)

# What Python's int() and float() read.
number_syntax := {
	"integer": int_syntax,
	"count": int_syntax,
	"number": float_syntax,
	"positive": float_syntax,
	"fraction": float_syntax,
}

int_syntax := `^\s*[-+]?\pN+(_\pN+)*\s*$`

float_syntax := `(?i)^\s*[-+]?((\pN[\pN_]*\.?[\pN_]*|\.\pN[\pN_]*)(e[-+]?\pN[\pN_]*)?|inf(inity)?|nan)\s*$`

is_unreadable(kind, text) if {
	syntax := number_syntax[kind]
	not regex.match(syntax, text)
}

is_out_of_range(kind, text) if {
	number := plain_number(text)
	number_syntax[kind]
	not is_kind(kind, number)
}

is_out_of_range(kind, text) if {
	kind in {"positive", "fraction"}
	matches(text, `(?i)^[-+]?(inf(inity)?|nan)$`)
}

# Undefined for rarer spellings, and for a number so long or so large that comparing it would be slow.
plain_number(text) := to_number(text) if matches(text, `^-?(0|[1-9]\d{0,17})(\.\d{1,18})?([eE][-+]?\d{1,2})?$`)

# The finding, if any, for a value outside the known choices. A later release or another build may have
# more, so it refuses only if the choices are complete, or if the value is one of them in other letters.
choice_faults(path, subject, value, choices, complete) := {graded(finding, severity) |
	not value in choices
	not is_expanded_later(value)
	severity := choice_severity(value, choices, complete)
	message := trim_space(sprintf("%s names none of LMCache's choices", [subject]))
	finding := fault(path, message, concat(" ", ["use one of", concat(", ", choices)]))
}

choice_severity(value, choices, complete) := "warning" if {
	not complete
	matches(value, `\S`)
	not lower(value) in {lower(choice) | some choice in choices}
} else := "error"

default release_is_known := false

release_is_known if {
	version <= newest_release
	is_own_image(spec.image)
}
