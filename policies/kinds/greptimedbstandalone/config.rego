package greptimedbstandalone

import data.lib.documents
import data.lib.paths

needs.documents.config := {"path": ["spec", "config"], "format": "toml", "keys": true, "version": toml_version} if {
	spec.config != ""
}

# The original operator reads the config before the database does, and knows only TOML 1.0.
default toml_version := "1.1"

toml_version := "1.0" if input.parameters.guard_only

# METADATA
# title: spec.config is TOML
# description: It is merged with the generated keys, so it must parse. A repeated key or table does not.
# custom:
#   fix: Correct the line that the message names.
#   waivable: false
deny["toml-syntax"] contains finding if some finding in documents.syntax_faults("config", ["spec", "config"], "TOML")

# METADATA
# title: Every value in spec.config has its key's type
# description: The database converts nothing outside [runtime], and stops at start-up on "true" for true.
# custom:
#   fix: Give the key the type that the message names.
deny["toml-type"] contains config_finding(key, problem, type_hint(key)) if {
	some key in troubled.mistyped
	problem := sprintf("must be %s, not %s", [expected(key.definition), written(key)])
}

deny["toml-type"] contains config_finding(key, "must hold exactly one of mito, file and metric", hint) if {
	some key in troubled.ambiguous
	hint := "start a new [[region_engine]] for each, with a table such as [region_engine.mito]"
}

deny["toml-type"] contains config_finding(key, sprintf("lacks the key %s", [name]), "add it") if {
	some key in config
	some name in key.definition.required
	key.type == "table"
	not name in object.keys(key.value)
	not troubles[key.path]
	is_reached(key)
}

# METADATA
# title: Every key in spec.config takes effect
# description: >-
#   A key may belong to another WAL provider or storage type, repeat a region
#   engine, be overridden by a command-line flag, or be one that the database no longer uses.
# custom:
#   fix: Remove the key, or set the field of the spec that the message names.
warn["toml-no-effect"] contains config_finding(key, unread_problem(key), "remove it") if some key in troubled.unread

warn["toml-no-effect"] contains config_finding(key, "repeats an engine, and only one entry counts", "merge them") if {
	is_array(user_config.region_engine)
	some engine in engines
	entries := [i | some i, entry in user_config.region_engine; entry[engine]]
	some i in array.slice(entries, 1, count(entries))
	key := {"path": ["region_engine", i, engine], "value": user_config.region_engine[i][engine]}
}

warn["toml-no-effect"] contains finding_at(config_entry(name), "is overridden by a command-line flag", hint) if {
	some name, entry in overrides
	entry.source in {"spec", "flag"}
	hint := flag_hint(name)
}

unread_problem(key) := sprintf("is read only when %s is %s", [chosen_by, concat(" or ", key.definition.when)]) if {
	chosen_by := object.get({"wal": "wal.provider"}, key.path[0], "the storage type")
}

flag_hint(name) := "remove it" if {
	endswith(name, ".enable")
} else := sprintf("use %s", [paths.text(flag_entries[name].path)])

# METADATA
# title: spec.config agrees with the keys generated from the spec
# description: Where both set a key, configMergeStrategy decides, and the other value is dropped.
# custom:
#   fix: Set the value in one place.
warn["toml-conflict"] contains config_finding(key, "differs from the generated value, and wins", hint) if {
	not operator_first
	some section in generated_sections
	user_config[section] != null
	some key in config
	key.path[0] == section
	key.name in generated_keys
	not key.definition.item
	not object.get(troubles, [key.path], "") in {"mistyped", "unknown"}
	differs(key)
	is_reached(key)
	hint := "set it in one place"
}

warn["toml-conflict"] contains config_finding(key, "differs from the generated value, which wins", hint) if {
	some key in troubled.replaced
	differs(key)
	hint := "remove it, or change configMergeStrategy"
}

differs(key) if key.name in keys_from_secrets

differs(key) if object.get(generated, key.name, null) != key.value

# METADATA
# title: configMergeStrategy is one of the two strategies
# description: Any other value would silently mean the default.
# custom:
#   fix: Use ConfigMergeStrategyInjectedDataFirst or ConfigMergeStrategyOperatorFirst.
deny["merge-strategy"] contains {
	"path": ["spec", "configMergeStrategy"],
	"message": sprintf("%q is not a strategy", [spec.configMergeStrategy]),
	"hint": "use ConfigMergeStrategyInjectedDataFirst or ConfigMergeStrategyOperatorFirst",
} if {
	not spec.configMergeStrategy in {"", "ConfigMergeStrategyInjectedDataFirst", "ConfigMergeStrategyOperatorFirst"}
}
