package greptimedbstandalone

# METADATA
# title: The database accepts every value at start-up
# description: >-
#   A value of the right type may still stop it, whether spec.config, a flag or a variable gives it.
#   This only warns behind another command, and where an unknown release may differ.
# custom:
#   fix: Correct the value as the message says.
deny["config-value"] contains fault(entry, "is noop, which a standalone database rejects", hint) if {
	entry := overrides["wal.provider"]
	entry.value == "noop"
	hint := "use raft_engine or kafka"
}

deny["config-value"] contains fault(entry, "must be 1 or more", "raise it, or remove it") if {
	overrides != {}
	some entry in object.filter(overrides, ["runtime.global_rt_size", "runtime.compact_rt_size"])
	regex.match(`^(0+|0\.[0-4]\d*|(?i:false|off|no))$`, sprintf("%v", [entry.value]))
	assumed_release >= [0, 10, 0] # regal ignore:non-loop-expression
}

deny["config-value"] contains softened(fault(entry, "must be 1 or more", "raise it, or remove it"), condition) if {
	entry := overrides.init_regions_parallelism
	entry.value == 0
	condition := "or a restart waits for ever once there are tables"
}

deny["config-value"] contains finding if {
	overrides.default_timezone
	finding := zone_fault(text_override("default_timezone"))
}

deny["config-value"] contains from_release([1, 0, 0], fault(entry, "cannot start a column's name", hint)) if {
	overrides.default_column_prefix
	entry := text_override("default_column_prefix")
	unquoted := regex.replace(entry.value, `(?s)^"(.*)"$`, "$1")
	not regex.match(`^(\s*|[a-zA-Z_:-][-\w:.@#]*)$`, unquoted)
	hint := "start with a letter, and use letters, digits and underscores"
}

deny["config-value"] contains from_release([0, 12, 0], fault(entry, problem, hint)) if {
	entry := overrides["http.cors_allowed_origins"]
	entry.source == "config"
	value_or("http.enable_cors", true) == true
	some origin in entry.value
	is_string(origin)
	regex.match(`^\*$|[\x00-\x08\x0a-\x1f\x7f]`, origin)
	problem := "has a wildcard or a control character, which stops the database"
	hint := "list whole origins, or leave the list empty to allow all"
}

zone_fault(entry) := fault(entry, "is not an offset from UTC", `write it like "+08:00"`) if {
	contains(entry.value, ":")
	not is_offset(entry.value)
}

zone_fault(entry) := in_this_release(fault(entry, "is not a time zone", hint)) if {
	not contains(entry.value, ":")
	not lower(entry.value) in {"", "system"}
	not is_zone(lower(entry.value))
	hint := `use a name of the tz database, such as "Asia/Shanghai", or an offset such as "+08:00"`
}

is_offset(text) if {
	[[_, hours, minutes]] := regex.find_all_string_submatch_n(`^[-+]?0*(\d{1,9}):\+?0*(\d{1,9})$`, text, 1)
	(to_number(hours) * 60) + to_number(minutes) < 24 * 60
}

# The names of the tz database in lower case, by area.
zones := data.kinds.greptimedbstandalone.time_zones # regal ignore:unresolved-reference

is_zone(name) if {
	[[_, area, place]] := regex.find_all_string_submatch_n(`^(?:([^/]+)/)?(.+)$`, name, 1)
	some line in zones[area]
	place in split(line, " ")
}
