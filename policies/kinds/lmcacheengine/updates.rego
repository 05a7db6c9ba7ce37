package lmcacheengine

# METADATA
# title: An update keeps the cache and the connection
# description: Replaced pods start with an empty L1, and vLLM reads the connection ConfigMap only at start.
# custom:
#   fix: Apply the change when a cold cache is acceptable.
warn["cache-restart"] contains fault(path, effect[0], effect[1]) if {
	input.operation == "UPDATE"
	before := effective(input.old_object.spec)
	after := effective(spec)
	some field in (object.keys(before) | object.keys(after))
	some path in changes(object.filter(before, [field]), object.filter(after, [field]))
	effect := effect_of(path)
}

warn["cache-restart"] contains fault(path, message, "expect a cold cache") if {
	input.operation == "UPDATE"
	path := ["prometheus", "serviceMonitor", "enabled"]
	object.get(input.old_object.spec, path, false) != object.get(spec, path, false)
	gets_http_host(input.old_object.spec) != gets_http_host(spec)
	message := "changes where the HTTP port listens, and so replaces the pods, which empties L1"
}

effect_of(path) := ["changes the connection ConfigMap", "restart vLLM afterwards"] if {
	path[0] == "pd"
} else := ["replaces the pods, which empties L1, and changes the connection ConfigMap", "restart vLLM afterwards"] if {
	path in {["server", "port"], ["isolatedIPC"]}
} else := ["replaces the pods, which empties L1", "expect a cold cache"]

# The part of a spec that reaches the pod or the ConfigMap, spelled one way.
effective(of) := {field: value | some field, value in reaching; not is_blank(field, value)} if {
	settings := {field: setting(of, field) | some field, _ in derived(of)}
	inert := {"injection", "prometheus/serviceMonitor", "pd/nixlSideChannelPort"} | conditionally_inert(of)
	reaching := json.remove(object.union(of, settings), inert)
}

conditionally_inert(of) := {"hostIPC" | setting(of, "isolatedIPC")} | {"prometheus/port" | of.prometheus.enabled == false}

# An empty resourceOverrides still replaces the computed resources.
is_blank(field, value) if {
	field != "resourceOverrides"
	value in blanks
}

blanks := {null, false, "", [], {}}

# The outermost paths at which two objects differ, other than in an inner object's fields. A list is one value.
changes(before, after) := {path |
	before != after
	some side in [before, after]
	walk(side, [path, _])
	path != []
	count([step | some step in path; is_number(step)]) == 0
	both_objects(before, after, array.slice(path, 0, count(path) - 1))
	not both_objects(before, after, path)
	object.get(before, path, null) != object.get(after, path, null)
}

both_objects(before, after, path) if {
	is_object(object.get(before, path, null))
	is_object(object.get(after, path, null))
}
