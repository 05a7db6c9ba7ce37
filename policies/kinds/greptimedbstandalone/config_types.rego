package greptimedbstandalone

# Whether the database reads a key's value as its definition's type. Outside [runtime] it converts nothing.
fits("bool", key) if key.type == "bool"

fits("table", key) if key.type == "table"

fits("array", key) if key.type == "array"

fits("string", key) if key.type in {"string", "datetime"}

fits("float", key) if key.type in {"float", "integer"}

fits("integer", key) if {
	key.type == "integer"
	key.value >= object.get(key.definition, "min", 0)
	key.value <= object.get(key.definition, "max", key.value)
}

fits("integer", key) if {
	key.definition.coerced
	key.type in {"float", "bool"}
}

fits("integer", key) if {
	key.definition.coerced
	key.type == "string"
	regex.match(`^([0-9]+|(?i:true|on|yes|false|off|no))$`, key.value)
}

fits("enum", key) if key.value in key.definition.values

fits("enum", key) if {
	key.definition.empty_ok
	key.value == ""
}

fits("duration", key) if {
	key.type == "string"
	is_duration(key.value)
}

fits("size", key) if {
	key.type == "integer"
	key.value >= 0
}

fits("size", key) if {
	key.type == "string"
	is_size(key.value)
}

fits("size", key) if key.value in key.definition.also

fits("memory-limit", key) if {
	key.type == "string"
	is_memory_limit(key.value)
}

fits("wait-policy", key) if {
	key.type == "string"
	is_wait_policy(key.value)
}

is_duration(text) if regex.match(duration_pattern, text)

duration_pattern := concat("", [
	`^\s*([0-9]+\s*(ns|nsec|nanos|us|usec|ms|msec|millis|s|secs?|seconds?|m|mins?|minutes?|`,
	`h|hrs?|hours?|d|days?|w|weeks?|M|months?|y|years?)\s*)+$`,
])

is_size(text) if regex.match(`^\s*([0-9]+\.?[0-9]*|\.[0-9]+)\s*(B|[KMGTP](i?B)?)?\s*$`, text)

is_memory_limit(text) if is_size(text)

is_memory_limit(text) if regex.match(`^\s*((?i:unlimited)|0*(100|[0-9]{1,2})%)\s*$`, text)

is_wait_policy(text) if lower(text) in {"wait", "fail", "skip"}

is_wait_policy(text) if {
	[[_, timeout]] := regex.find_all_string_submatch_n(`^(?i:wait)\((.*)\)$`, text, 1)
	is_duration(timeout)
}

# What a message says that a definition accepts.
expected(definition) := sprintf("one of %s", [concat(", ", definition.values)]) if {
	definition.values
} else := sprintf("an integer from %d to %d", [object.get(definition, "min", 0), definition.max]) if {
	definition.max
} else := sprintf("an array of %ss", [definition.of]) if {
	definition.type == "array"
} else := {
	"bool": "true or false",
	"table": "a table",
	"string": "a string",
	"float": "a number",
	"integer": "an integer of 0 or more",
	"duration": `a duration such as "30s"`,
	"size": `a size such as "64MiB"`,
	"memory-limit": `a string such as "2GiB", "50%" or "unlimited"`,
	"wait-policy": `"wait", "fail", "skip" or like "wait(10s)"`,
}[definition.type]

# What a message says that the author wrote. It never quotes the value.
written(key) := "this string" if {
	key.type == "string"
	key.definition.type in {"enum", "duration", "size", "memory-limit", "wait-policy"}
} else := "this integer" if {
	key.type == "integer"
	key.definition.type in {"integer", "size"}
} else := {
	"bool": "a boolean", "table": "a table", "array": "an array", "string": "a string",
	"float": "a float", "integer": "an integer", "datetime": "a date-time",
}[key.type]

type_hint(key) := "remove the quotes" if {
	key.type == "string"
	key.definition.type in {"bool", "integer", "float"}
} else := sprintf("write each entry under [[%s]]", [key.name]) if {
	key.definition.type == "array"
	key.definition.of == "table"
} else := "correct the value, or the database will not start"
