# METADATA
# title: Secrets and ConfigMaps in use
# description: |
#   The object has placeholders for its values. input.parameters has:
#     breakages: the findings that the request would newly give to other objects
#     from_files: whether kubectl has applied the object; each breakage says the same of its own
#     unchecked: how many objects that may use it there was no time to judge
#     gaps: what may use it and could not be seen, each with a cause
package inuse

import data.lib.releases

metadata := input.object.metadata

versions contains input.object

versions contains input.old_object

needs.objects.namespace := {"apiVersion": "v1", "kind": "Namespace", "name": metadata.namespace, "quiet": true}

needs.access[identity(breakage)] := {
	"verb": "get",
	"group": breakage.group,
	"resource": breakage.resource,
	"namespace": object.get(breakage.metadata, "namespace", ""),
	"name": breakage.metadata.name,
	"quiet": true,
} if {
	some breakage in input.parameters.breakages
	is_outside(breakage)
}

cleaners := {
	"system:kube-controller-manager",
	"system:serviceaccount:kube-system:generic-garbage-collector",
	"system:serviceaccount:kube-system:namespace-controller",
}

is_exempt if input.user.username in cleaners

is_exempt if input.facts.objects.namespace.items[0].metadata.deletionTimestamp

is_exempt if metadata.annotations["upfront.dev/in-use"] == "ignore"

# Its controller decides what it holds, and would only try again for ever.
is_exempt if {
	some owner in metadata.ownerReferences
	owner.controller
}

# METADATA
# title: A Secret, a ConfigMap or a key is not removed while something reads it
# description: >-
#   Running pods hide the loss until their next restart. This only warns where a tool is making both
#   changes, where the loss can be undone from files, and where a key is renamed.
# entrypoint: true
# custom:
#   fix: 'Change what reads it first, or annotate it upfront.dev/in-use: ignore.'
deny["in-use"] contains object.union(effect(breakage), {"path": path, "message": told_to_all(breakage)}) if {
	not is_exempt
	some breakage in input.parameters.breakages
	some path in places(breakage)
}

# A user outside the namespace is named only to who may get it, and in a warning, since a refusal becomes an Event.
deny["in-use"] contains {"severity": "warning", "path": path, "message": reading(breakage)} if {
	not is_exempt
	some breakage in input.parameters.breakages
	input.facts.access[identity(breakage)].allowed
	some path in places(breakage)
}

warn["not-checked"] contains {
	"path": ["metadata", "name"],
	"message": sprintf("not checked: whether %d more objects use it", [input.parameters.unchecked]),
	"hint": "the audit will tell if one did",
} if {
	input.parameters.unchecked > 0
	not is_exempt
}

warn["not-checked"] contains {
	"path": ["metadata", "name"],
	"message": sprintf("not checked: whether %s use it, since %s", [listed(subjects), told.since]),
	"hint": told.fix,
} if {
	not is_exempt
	some cause, told in causes
	subjects := sort({gap.subject | some gap in input.parameters.gaps; gap.cause == cause})
	subjects != []
}

causes := {
	"starting": {"since": "upfront has not listed them yet", "fix": "try again shortly"},
	"forbidden": {
		"since": "upfront may not read them",
		"fix": "grant it get, list and watch in a ClusterRole labelled upfront.dev/aggregate-to-policies=true",
	},
	"unwatched": {"since": "upfront cannot watch them", "fix": "ask the cluster's admin to see upfront's log"},
	"undiscovered": {"since": "their API does not answer", "fix": "ask the cluster's admin to see kubectl get apiservices"},
	"unjudged": {"since": "some could not be judged", "fix": "ask the cluster's admin to see upfront's log"},
}

listed(subjects) := concat(", ", subjects) if {
	count(subjects) <= 3
} else := sprintf("%s and %d more kinds", [concat(", ", array.slice(subjects, 0, 2)), count(subjects) - 2])

places(breakage) := [["metadata", "name"]] if {
	input.operation == "DELETE"
} else := [["data"]] if {
	breakage.keys == []
} else := [[field, key] |
	some key in breakage.keys
	some field in ["data", "binaryData"]
	key in object.keys(object.get(input.old_object, field, {}))
]

is_outside(breakage) if object.get(breakage.metadata, "namespace", "") != metadata.namespace

identity(breakage) := concat("/", [
	breakage.group, breakage.resource,
	object.get(breakage.metadata, "namespace", ""), breakage.metadata.name,
])

reading(breakage) := sprintf("%s reads it at %s", [user_of(breakage), breakage.field])

told_to_all(breakage) := "an object outside this namespace reads it" if {
	is_outside(breakage)
} else := reading(breakage)

user_of(breakage) := sprintf("%s %q in namespace %q", [breakage.kind, breakage.metadata.name, namespace]) if {
	namespace := breakage.metadata.namespace
	namespace != metadata.namespace
} else := sprintf("%s %q", [breakage.kind, breakage.metadata.name])

effect(breakage) := {"severity": "warning", "hint": "change that too, or put this back"} if {
	may_change_too(breakage)
} else := {"severity": "warning", "hint": "check that it can do without"} if {
	not breakage.refuses
} else := {"hint": "change that first, or annotate this object upfront.dev/in-use: ignore"} if {
	input.operation == "DELETE"
} else := {"hint": "change that first"}

# Tools write the Secret first, and may hold back one release until another has succeeded.
may_change_too(breakage) if {
	is_released(breakage.metadata)
	some version in versions
	is_released(version.metadata)
}

may_change_too(breakage) if {
	some version in versions
	releases.same(version.metadata, breakage.metadata)
}

may_change_too(_) if releases.is_hook(metadata)

# `kubectl delete -f` goes in the order of the files, which can also bring the object back.
may_change_too(breakage) if {
	input.operation == "DELETE"
	input.parameters.from_files
	breakage.from_files
}

# The user may be refused until it has the new key, so this must not wait for the user.
may_change_too(_) if {
	some field in ["data", "binaryData"]
	some key, value in input.object[field]
	is_gain(object.get(input.old_object, [field, key], null), value)
}

is_gain(null, _)

is_gain("", value) if value != ""

is_released(marks) if count(releases.of(marks)) > 0

# Helm marks no hook with its release.
is_released(marks) if releases.is_hook(marks)
