package lib.matching

import data.lib.releases

# The kinds that have what a relation selects. A watch follows those that are usual. The others are read when none matches.
_sources := {
	"Pod": {
		"usual": {kind: _templated("apps/v1") | some kind in ["Deployment", "StatefulSet", "DaemonSet"]},
		"other": {
			"Pod": {"apiVersion": "v1", "template": []},
			# Argo Rollouts and the like keep one, even with no replica.
			"ReplicaSet": _templated("apps/v1"),
			"ReplicationController": _templated("v1"),
			"Job": _templated("batch/v1"),
			"CronJob": {"apiVersion": "batch/v1", "template": ["spec", "jobTemplate", "spec", "template"]},
		},
	},
	"Service": {"usual": {"Service": _service}, "other": {"Service": _service}},
}

_templated(api_version) := {"apiVersion": api_version, "template": ["spec", "template"]}

_service := {"apiVersion": "v1", "template": []}

_ignore_field := `metadata.annotations["upfront.dev/ignore"]`

_watched_fields := {
	"Pod": [
		_ignore_field, "spec.template.spec.hostNetwork", "spec.template.spec.dnsPolicy",
		"spec.template.spec.containers[*].ports",
		"spec.template.spec.initContainers[*].ports", "spec.template.spec.initContainers[*].restartPolicy",
	],
	"Service": [_ignore_field, "spec.selector"],
}

# METADATA
# description: >-
#   Entries for needs.objects that find, under an ID, the usual targets of a selector. Targets is "Pod" or "Service",
#   and query has "selector", and perhaps "namespace" and "near".
target_needs(id, targets, query) := {concat("/", [id, kind]): object.union(query, need) |
	some kind, need in _usual_lists[targets]
}

# These read no input, so they are built once for all requests.
_usual_lists[targets][kind] := _list(kind, source, _watched_fields[targets]) if {
	some targets, sources in _sources
	some kind, source in sources.usual
}

_other_lists[targets][kind] := object.union(need, {"live": true, "unless_made": true}) if {
	some targets, sources in _sources
	some kind, source in sources.other
	need := _list(kind, source, ["metadata.ownerReferences", "spec"])
}

# METADATA
# description: The same for all other targets, such as Jobs and the Pods of operators. These are read live.
other_target_needs(id, targets, query) := {concat("/", [id, "other", kind]): object.union(query, need) |
	some kind, need in _other_lists[targets]
}

_list(kind, source, fields) := object.union(
	{"apiVersion": source.apiVersion, "kind": kind, "fields": fields, "reference": true, "quiet": true},
	{"labels_at": concat(".", array.concat(source.template, ["metadata", "labels"])) | source.template != []},
)

# METADATA
# description: The targets that were found under an ID, each in the form that the function target returns.
found(id, targets) := array.concat(
	[_target(kind, source, item) |
		some kind, source in _sources[targets].usual
		some item in input.facts.objects[concat("/", [id, kind])].items
	],
	[_target(kind, source, item) |
		some kind, source in _sources[targets].other
		some item in input.facts.objects[concat("/", [id, "other", kind])].items
	],
)

# METADATA
# description: Whether it is known that a selector has no target at all.
has_none(id, targets) if {
	every kind, _ in _sources[targets].usual {
		input.facts.objects[concat("/", [id, kind])] == {"items": []}
	}
	every kind, _ in _sources[targets].other {
		input.facts.objects[concat("/", [id, "other", kind])] == {"items": []}
	}
}

# METADATA
# description: >-
#   A Deployment, a StatefulSet, a DaemonSet or a Service as a target. It has "kind", "name", "metadata", "spec",
#   the "labels" that are selected, their "path", and "pod", which is the spec beside them.
target(item) := _target(item.kind, _sources[targets].usual[item.kind], item) if some targets in ["Pod", "Service"]

_target(kind, source, item) := {
	"kind": kind, "name": item.metadata.name, "metadata": item.metadata, "spec": object.get(item, "spec", {}),
	"path": path, "labels": object.get(item, path, {}),
	"pod": object.get(item, array.concat(source.template, ["spec"]), {}),
} if {
	path := array.concat(source.template, ["metadata", "labels"])
}

# METADATA
# description: The ports that a pod declares, each with its protocol. Of the init containers, only sidecars serve.
ports(pod) := {object.union({"protocol": "TCP"}, port) |
	some field in ["containers", "initContainers"]
	some container in pod[field]
	_serves(field, container)
	some port in container.ports
}

_serves("containers", _)

_serves("initContainers", container) if container.restartPolicy == "Always"

# METADATA
# description: Whether another object's annotation silences a rule. upfront sees to that of the judged object.
ignores(other, rule) if rule in regex.split(`[\s,]+`, other.metadata.annotations["upfront.dev/ignore"])

# METADATA
# description: Whether an object is stored where the judged one will be, and so is its earlier version.
is_judged(kind, item) if {
	kind == input.object.kind
	item.metadata.name == input.object.metadata.name
	object.get(item.metadata, "namespace", "") == object.get(input.object.metadata, "namespace", "")
}

# METADATA
# description: >-
#   Whether the judged object is to be told that it clashes with another of its kind. An audit tells one of the two.
#   A tool that renames an object deletes the old one last, so its objects are not told at apply.
is_told_of(other) if {
	input.stored
	_place(other) < _place(input.object)
}

is_told_of(other) if {
	not input.stored
	_nothing_is_awaited
	_place(other) != _place(input.object)
}

_place(item) := [object.get(item.metadata, "namespace", ""), item.metadata.name]

_nothing_is_awaited if count(releases.tools) == 0

_nothing_is_awaited if input.settled
