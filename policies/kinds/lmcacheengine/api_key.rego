package lmcacheengine

import data.lib.references

api_key_since := flags_since["--api-key-file"]

api_key_variables := ["LMCACHE_API_KEY", "LMCACHE_HTTP_API_KEY"]

last_variable(name) := spec.env[max(variable_positions[name])]

# The server takes an empty variable for none, and then asks nobody for a key.
is_always_set(variable) if not object.get(variable, "value", "") in {"", null}

is_always_set(variable) if {
	not reads_empty_key(variable)
	some source in variable.valueFrom
	is_object(source)
	not source.optional == true
}

reads_empty_key(variable) if {
	source := variable.valueFrom.secretKeyRef
	source.key in references.fact({"kind": "Secret", "name": source.name}).empty_keys
}

has_api_key if {
	not predates(spec.image, api_key_since)
	some name in array.concat(api_key_variables, ["LMCACHE_API_KEY_FILE", "LMCACHE_HTTP_API_KEY_FILE"])
	is_always_set(last_variable(name))
}

has_api_key if {
	some flag in ["--api-key-file", "--http-api-key-file"]
	last_position[flag]
}

# As in controllers/lmcacheengine/http.go. The original operator's ServiceMonitor sends no key.
monitor_sends_key if {
	not input.parameters.guard_only
	source := [last_variable(name) | some name in api_key_variables][0].valueFrom.secretKeyRef
	not source.optional == true
}
