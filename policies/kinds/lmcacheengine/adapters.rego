package lmcacheengine

import data.lib.paths

# The adapters that the author spelled out: spec.l2Backend.raw, and each --l2-adapter.
adapters contains {"path": ["l2Backend", "raw", "config"], "embedded": false, "value": value} if {
	is_kind("name", l2.raw.type)
	value := object.union(raw_config, {"type": l2.raw.type})
}

adapters contains {"path": placed.path, "embedded": true, "value": input.facts.documents[document_id(i)].value} if {
	some i, placed in json_values
	extra_flags[i] == "--l2-adapter"
}

default raw_config := {}

raw_config := l2.raw.config if is_object(l2.raw.config)

# Moves a finding whose path leads into an adapter to the field that holds it.
in_adapter(adapter, finding) := object.union(finding, moved) if {
	key := array.slice(finding.path, 1, count(finding.path))
	moved := placement(adapter, key, finding.message)
}

placement(adapter, key, message) := {"path": array.concat(["spec"], adapter.path), "key": key, "message": named} if {
	adapter.embedded
	named := concat(" ", [paths.text(key), message])
} else := {"path": ["spec", "l2Backend", "raw", "type"]} if {
	key == ["type"]
} else := {"path": array.flatten([["spec"], adapter.path, key])}

# METADATA
# title: Each L2 adapter has the settings that its type needs
# description: >-
#   The server stops at an unknown type, a missing key or a value of the wrong kind, in raw and in --l2-adapter alike.
#   This only warns of a type that another build may have, and of a key that only some uses need.
# custom:
#   fix: Correct the key that the message names.
deny["l2-adapter"] contains fault(adapter.path, "--l2-adapter must be a JSON object", `write it like {"type": "fs"}`) if {
	some adapter in adapters
	not is_object(adapter.value)
}

deny["l2-adapter"] contains in_adapter(adapter, finding) if {
	some adapter in adapters
	is_object(adapter.value)
	some finding in adapter_faults(adapter.value)
}

adapter_faults(config) := union({
	type_faults(config),
	own_key_faults(config),
	eviction_faults(config),
	serde_faults(config),
	nixl_faults(config),
})

type_faults(config) := choice_faults(["type"], "", config.type, sort(object.keys(adapter_types)), false) if {
	is_kind("name", config.type)
} else := required_faults([], config, {"type": "name"})

own_key_faults(config) := union({
	required_faults([], config, object.remove(object.get(keys, "required", {}), keys_from_variables(config))),
	{graded(finding, "warning") | some finding in required_faults([], config, object.get(keys, "expected", {}))},
	optional_faults([], config, object.union(common_adapter_keys, object.get(keys, "optional", {}))),
}) if {
	keys := object.get(adapter_types, object.get(config, "type", ""), {})
}

keys_from_variables(config) := {key | some key, name in key_variables[config.type]; has_variable(spec, name)}

required_faults(path, config, kinds) := absent | optional_faults(path, config, kinds) if {
	absent := {fault(array.concat(path, [key]), "is required", concat(" ", ["set it to", value_kinds[kind]])) |
		some key, kind in kinds
		object.get(config, key, null) == null
	}
}

optional_faults(path, config, kinds) := {fault(array.concat(path, [key]), message, "correct it") |
	some key, kind in kinds
	value := config[key]
	value != null
	not is_kind(kind, value)
	not may_expand_to(kind, value)
	message := concat(" ", ["must be", value_kinds[kind]])
}

may_expand_to(kind, value) if {
	kind in {"host", "endpoints"}
	is_expanded_later(value)
}

default eviction_faults(_) := set()

eviction_faults(config) := choice_faults(["eviction", "eviction_policy"], "", policy, eviction_policies, release_is_known) if {
	is_object(config.eviction)
	policy := object.get(config.eviction, "eviction_policy", null)
}

default serde_faults(_) := set()

serde_faults(config) := union({
	required_faults(["serde"], config.serde, {"master_key_path": "name"}),
	choice_faults(["serde", "key_provider"], "", object.get(config.serde, "key_provider", "hkdf"), ["hkdf"], release_is_known),
	{fault(["serde", "aes_bits"], "must be 128 or 256", "correct it") |
		is_number(config.serde.aes_bits)
		not config.serde.aes_bits in {128, 256}
	},
}) if {
	config.serde.type == "aesgcm"
} else := required_faults(["serde"], config.serde, {"type": "name"}) if {
	is_object(config.serde)
}

default nixl_faults(_) := set()

nixl_faults(config) := {fault(["backend_params", key], "is required by a backend that stores files", "add it") |
	params := object.get(config, "backend_params", {})
	is_object(params)
	some key in ({"file_path", "use_direct_io"} - object.keys(params))
} if {
	config.type == "nixl_store"
	config.backend in nixl_file_backends
} else := choice_faults(["backend"], "", config.backend, nixl_backends, false) if {
	config.type in {"nixl_store", "nixl_store_dynamic"}
	is_kind("name", config.backend)
}

# METADATA
# title: No credential is written into an adapter
# description: Its settings become an argument, which all who can read the engine or its pods can see.
# custom:
#   fix: Use resp with authSecretRef, or a variable from a Secret.
warn["inline-password"] contains in_adapter(adapter, fault([key], "is visible in the pods' arguments", hint)) if {
	some adapter in adapters
	some key in credential_keys
	value := adapter.value[key]
	not is_expanded_later(value)
	hint := "use resp with authSecretRef, or a variable from a Secret"
}
