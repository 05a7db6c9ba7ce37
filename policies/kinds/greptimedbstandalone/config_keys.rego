package greptimedbstandalone

# The keys of GreptimeDB v1.1.4, by dotted name. Names pass through arrays of tables.
definitions := data.kinds.greptimedbstandalone.config_keys # regal ignore:unresolved-reference

default user_config := {}

user_config := input.facts.documents.config.value

# Every key and array item of spec.config, with its definition; {} if it has none.
config := [{"path": key.path, "name": key.name, "type": key.type, "value": key.value, "definition": definition} |
	some key in input.facts.documents.config.keys
	definition := definition_of(key.name, key.path[count(key.path) - 1])
]

# A quoted key with a dot in it is not the nested key that it looks like.
definition_of(name, last) := definitions[name] if {
	is_string(last)
	not contains(last, ".")
} else := object.union(definitions[name], {"type": definitions[name].of, "item": true}) if {
	is_number(last)
} else := {"type": parent.of} if {
	is_string(last)
	parent := definitions[trim_suffix(name, concat("", [".", last]))]
	parent.type == "table"
	parent.of
} else := {}

# Why the database does not read a key as the author meant. Undefined if it does.
trouble(key) := "unknown" if {
	key.definition == {}
} else := "unchecked" if {
	key.definition.unchecked
} else := "replaced" if {
	operator_first
	is_generated(key)
} else := "unread" if {
	key.definition.when
	not selector(key) in key.definition.when
} else := "mistyped" if {
	not fits(key.definition.type, key)
} else := "ambiguous" if {
	key.definition.one_key
	key.definition.item
	not is_one_engine(object.keys(key.value))
}

# Comprehensions, because OPA evaluates a partial rule anew for each key that is asked of it.
# regal ignore:prefer-set-or-object-rule
troubles := {key.path: trouble(key) | some key in config}

# The keys that have each trouble, without those beneath them.
# regal ignore:prefer-set-or-object-rule
troubled := {why: keys |
	some why in {found | some found in troubles}
	keys := {key | some key in config; troubles[key.path] == why; is_reached(key)}
}

is_reached(key) if {
	every depth, _ in key.path {
		not troubles[array.slice(key.path, 0, depth)]
	}
}

operator_first if spec.configMergeStrategy == "ConfigMergeStrategyOperatorFirst"

is_generated(key) if key.name in generated_keys

# The merge replaces what stands where a generated key needs a table.
is_generated(key) if {
	key.type != "table"
	strings.any_prefix_match(generated_tables, concat("", [key.name, "."]))
}

generated_tables := generated_keys | {"wal.tls." | spec.wal.kafka.tls}

# The provider or storage type that decides whether a key is read.
selector(key) := merged("wal.provider", "raft_engine") if {
	key.path[0] == "wal"
} else := object.get(user_config, array.concat(array.slice(key.path, 0, 3), ["type"]), "File") if {
	key.path[1] == "providers"
} else := merged("storage.type", "File") if {
	key.path[0] == "storage"
}

# Which keys of spec.config are sound does not depend on whether the file is passed.
merged(name, fallback) := found if {
	found := config_entry(name).value
} else := found if {
	found := generated[name]
} else := found if {
	found := variables[name].value
} else := fallback if {
	not variables[name]
}

engines := {"file", "metric", "mito"}

is_one_engine(names) if {
	count(names) == 1
	count(names & engines) == 1
}

config_finding(key, problem, hint) := finding_at(entry_of(key), problem, hint)
