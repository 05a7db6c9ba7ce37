# METADATA
# description: Whether any node could ever take a pod, however empty it were. A pod is as lib.startup describes it.
package lib.scheduling

import data.lib.quantity

# METADATA
# description: The entry of needs.objects for the nodes.
nodes := {
	"apiVersion": "v1", "kind": "Node", "namespace": "*", "quiet": true,
	"fields": ["metadata.labels", "spec.taints", "status.allocatable"],
}

# METADATA
# description: Whether the default scheduler places the pod. A kind that places its pods itself marks them as pinned.
is_scheduled(pod) if {
	not pod.pinned
	object.get(pod.value, "nodeName", "") == ""
	object.get(pod.value, "schedulerName", "") in {"", "default-scheduler"}

	# Whoever lifts a gate may change the placement first.
	object.get(pod.value, "schedulingGates", []) == []
}

# METADATA
# description: The finding, if any, for a pod that none of nodes can take. It names the first demand that leaves none.
faults(pod, candidates) := set() if {
	count(candidates) == 0
} else := set() if {
	requests := _requests(pod)
	some node in candidates
	_has_labels(pod.value, node)
	_has_affinity(pod.value, node)
	_is_tolerated(pod, node)
	_too_small(requests, node) == set()
} else := {{"path": path, "message": message, "hint": hint}} if {
	labelled := [node | some node in candidates; _has_labels(pod.value, node)]
	affine := [node | some node in labelled; _has_affinity(pod.value, node)]
	[path, message, hint] := _problem(pod, labelled, affine, [node | some node in affine; _is_tolerated(pod, node)])
}

_problem(pod, labelled, affine, tolerated) := [path, "no node has these labels", _add_hint] if {
	labelled == []
	path := array.concat(pod.path, ["nodeSelector"])
} else := [array.concat(pod.path, ["affinity", "nodeAffinity", _required]), "no node matches", _add_hint] if {
	affine == []
} else := [array.concat(pod.path, ["tolerations"]), "every node that matches has a taint", "add a toleration for it"] if {
	tolerated == []
} else := [array.concat(container.path, ["resources"]), message, "request less"] if {
	scarce := union({_too_small(_requests(pod), node) | some node in tolerated})
	container := [one | some one in array.concat([pod], pod.containers); some name in scarce; request(one.value, name)][0]
	message := sprintf("no node that matches has as much %s as the pod requests", [concat(" and ", scarce)])
}

_add_hint := "correct it, unless such a node is to come"

_required := "requiredDuringSchedulingIgnoredDuringExecution"

_has_labels(pod, node) if {
	every key, value in object.get(pod, "nodeSelector", {}) {
		node.metadata.labels[key] == value
	}
}

_has_affinity(pod, _) if not pod.affinity.nodeAffinity[_required]

_has_affinity(pod, node) if {
	some term in pod.affinity.nodeAffinity[_required].nodeSelectorTerms
	expressions := object.get(term, "matchExpressions", [])
	fields := object.get(term, "matchFields", [])
	count(expressions) + count(fields) > 0
	every expression in expressions {
		_holds(expression.operator, expression, object.get(node.metadata, "labels", {}))
	}
	every field in fields {
		_holds(field.operator, field, {"metadata.name": node.metadata.name})
	}
}

_holds("In", expression, labels) if labels[expression.key] in expression.values

_holds("NotIn", expression, labels) if not object.get(labels, expression.key, null) in expression.values

_holds("Exists", expression, labels) if labels[expression.key]

_holds("DoesNotExist", expression, labels) if not labels[expression.key]

_holds("Gt", expression, labels) if _integer(labels[expression.key]) > _integer(expression.values[0])

_holds("Lt", expression, labels) if _integer(labels[expression.key]) < _integer(expression.values[0])

_integer(text) := to_number(regex.replace(text, `^(-?)0+([0-9])`, "$1$2")) if {
	is_string(text)
	regex.match(`^-?[0-9]{1,18}$`, text)
}

# A RuntimeClass may bring tolerations of its own.
_is_tolerated(pod, _) if pod.value.runtimeClassName != ""

_is_tolerated(pod, node) if {
	every taint in object.get(node, ["spec", "taints"], []) {
		_passes(pod, taint)
	}
}

_passes(_, taint) if taint.effect == "PreferNoSchedule"

# These tell of a node's state, which passes.
_passes(_, taint) if startswith(taint.key, "node.kubernetes.io/")

# Admission may add a toleration for an extended resource.
_passes(pod, taint) if _requests(pod)[taint.key]

_passes(pod, taint) if {
	some toleration in pod.value.tolerations
	object.get(toleration, "effect", "") in {"", taint.effect}
	object.get(toleration, "key", "") in {"", taint.key}
	_matches_value(toleration, taint)
}

_matches_value(toleration, _) if toleration.operator in {"Exists", "Gt", "Lt"}

_matches_value(toleration, taint) if object.get(toleration, "value", "") == object.get(taint, "value", "")

_too_small(requests, node) := {name |
	some name, amount in requests
	amount > quantity.parse(object.get(node.status.allocatable, name, 0))
}

# A lower bound: the containers together, the largest init container, or what the pod requests as a whole.
_requests(pod) := {name: max(array.flatten([sum(_amounts(pod, name, false)), _amounts(pod, name, true), own])) |
	some name in {name |
		some holder in array.concat([pod], pod.containers)
		some part in ["requests", "limits"]
		some name, _ in holder.value.resources[part]
	}
	own := [quantity.parse(pod.value.resources.requests[name]) | pod.value.resources.requests[name]]
}

_amounts(pod, name, initial) := [request(container.value, name) |
	some container in pod.containers
	is_initial := "initContainers" in container.path
	is_initial == initial
]

# METADATA
# description: How much of a resource a container requests, which is its limit by default. Undefined if it has neither.
request(container, name) := quantity.parse(container.resources.requests[name]) if {
	container.resources.requests[name]
} else := quantity.parse(container.resources.limits[name])
