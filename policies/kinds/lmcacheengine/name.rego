package lmcacheengine

import data.lib.names

selector := {
	"app.kubernetes.io/name": "lmcache",
	"app.kubernetes.io/instance": engine_name,
	"app.kubernetes.io/managed-by": "lmcache-operator",
}

# METADATA
# title: The name can name both Services
# description: >-
#   The Services are NAME and NAME-metrics, and each must be a DNS label of up to 63 characters.
#   A digit in front only warns, since Kubernetes accepts it from 1.36.
# custom:
#   fix: Use up to 55 lower-case letters, digits and dashes, and start with a letter.
deny.name contains name_fault(message, "shorten it") if {
	count(engine_name) > 55
	message := sprintf(`has %d characters, and the suffix "-metrics" leaves room for 55`, [count(engine_name)])
}

deny.name contains finding if some finding in names.service_faults(["metadata", "name"], engine_name)

name_fault(message, hint) := {"path": ["metadata", "name"], "message": message, "hint": hint}

# The Secret copy is left to rehearsal, since a Secret's fact has no labels.
children.daemon_set := ["apps/v1", "DaemonSet", engine_name]

children.service := ["v1", "Service", engine_name]

children.metrics_service := ["v1", "Service", concat("", [engine_name, "-metrics"])]

children.connection := ["v1", "ConfigMap", concat("", [engine_name, "-connection"])]

children.monitor := ["monitoring.coreos.com/v1", "ServiceMonitor", engine_name] if monitored

rivals.longer_engine := [api_version, "LMCacheEngine", concat("", [engine_name, "-metrics"])]

rivals.shorter_engine := [api_version, "LMCacheEngine", trim_suffix(engine_name, "-metrics")] if {
	endswith(engine_name, "-metrics")
}

name_needs[id] := object_need(["metadata", "name"], target) if {
	input.operation == "CREATE"
	names.is_dns_label(engine_name)
	some id, target in object.union(children, rivals)
}

# METADATA
# title: The children's names are free
# description: An object that belongs to something else is never overwritten, so the engine could not converge.
# custom:
#   fix: Choose another name.
deny["name-taken"] contains name_fault(message, "choose another name") if {
	some id, [_, kind, name] in children
	some holder in input.facts.objects[id].items
	not is_ours(holder.metadata)
	message := sprintf("%s %q exists and belongs to something else", [kind, name])
}

deny["name-taken"] contains name_fault(message, "choose another name") if {
	some id, [_, _, name] in rivals
	some rival in input.facts.objects[id].items

	# Of two stored engines, the older keeps the name.
	not older_than(rival)
	message := sprintf("LMCacheEngine %q needs the Service %q too", [name, max([name, engine_name])])
}

is_ours(metadata) if object.filter(metadata.labels, selector) == selector

is_ours(metadata) if {
	some owner in metadata.ownerReferences
	owner.controller
	owner.uid == input.object.metadata.uid
}

older_than(rival) if {
	is_string(input.object.metadata.creationTimestamp)
	input.object.metadata.creationTimestamp < rival.metadata.creationTimestamp
}
