package greptimedbstandalone

needs.documents.old_config := {"path": ["spec", "config"], "format": "toml", "text": old_spec.config} if {
	old_spec.config != ""
	old_spec.config != object.get(spec, "config", "")
}

old_config := user_config if {
	object.get(old_spec, "config", "") == object.get(spec, "config", "")
} else := {} if {
	object.get(old_spec, "config", "") == ""
} else := input.facts.documents.old_config.value

# The keys that say where the data is, with the database's defaults.
location_keys := {
	"storage.data_home": "", "storage.type": "File", "storage.bucket": "", "storage.container": "", "storage.root": "",
	"wal.provider": "raft_engine", "wal.dir": "",
}

warn["data-moved"] contains config_finding(key, "changes, and existing data is not moved", move_hint) if {
	old_spec
	[old_config, user_config] != [{}, {}]
	not input.facts.documents.config.error
	some name, _ in location_keys
	value := filed_location(spec, user_config, name)
	value != filed_location(old_spec, old_config, name)
	key := {"path": split(name, "."), "value": value}
}

warn["data-moved"] contains {
	"path": ["spec", "base", "main", field],
	"message": "changes where the data is, and existing data is not moved",
	"hint": move_hint,
} if {
	some field in ["args", "extraArgs", "env"]
	old := object.get(old_spec, ["base", "main", field], [])
	new := object.get(spec, ["base", "main", field], [])
	old != new
	passed_locations(field, old) != passed_locations(field, new)
}

move_hint := "move it yourself, or keep the old value"

# Both sides fall back on today's generated value, since a change of that has its own finding.
filed_location(of, document, name) := generated[name] if {
	of.configMergeStrategy == "ConfigMergeStrategyOperatorFirst"
} else := object.get(document, split(name, "."), object.get(generated, name, location_keys[name]))

passed_locations("env", list) := {variable |
	some variable in list
	name := replace(trim_prefix(lower(variable.name), variable_prefix), "__", ".")
	location_keys[name]
	not file_sets(name)
}

passed_locations(field, list) := {found[1] | some found in matches} if {
	field != "env"
	matches := regex.find_all_string_submatch_n(`--data-home[= ](\S*)`, concat(" ", list), -1)
}
