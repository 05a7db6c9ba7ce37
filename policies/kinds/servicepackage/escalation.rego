package servicepackage

requested_rules := rules_of(requested)

# Whoever holds both may grant anything, which spares a review for each right.
delegation_rights contains {"verb": verb, "group": "rbac.authorization.k8s.io", "resource": "clusterroles"} if {
	may_grant
	some verb in ["escalate", "bind"]
}

may_grant if requested_rules != []

may_grant if ambiguity

# In guard mode Kappital installs, and may find rules where this policy finds none.
ambiguity := "repeats a key" if {
	input.parameters.guard_only
	input.facts.documents.payload.repeats_keys
} else := "has a key in the wrong letter case" if {
	input.parameters.guard_only
	miscased != []
} else := "is too large to be read" if {
	input.parameters.guard_only
	not exempt
	is_string(spec.resources)
	spec.resources != ""
	object.get(input.facts.documents, "payload", null) == null
}

cannot_delegate if {
	some right in delegation_rights
	lacks(right)
}

# This leaves room below upfront's limit of 2,000 facts.
max_rights := 1500

# Counted without listing them, since a short rule can multiply to millions.
right_count := sum([(count(listed(rule, "verbs")) * targets) |
	some rule in requested_rules
	objects := product([count(listed(rule, "apiGroups")), count(listed(rule, "resources")), count(object_names(rule))])
	targets := objects + count(listed(rule, "nonResourceURLs"))
])

reviewed_rules := [rule |
	cannot_delegate
	right_count <= max_rights
	some rule in requested_rules
]

rule_rights contains right if {
	some rule in reviewed_rules
	some right in rights_in(rule)
}

# A wildcard is asked as it stands, and only a wildcard covers it.
rights_in(rule) := resource_rights(rule) | url_rights(rule)

resource_rights(rule) := {{"verb": verb, "group": group, "resource": parts[0], "subresource": subresource, "name": name} |
	some verb in listed(rule, "verbs")
	some group in listed(rule, "apiGroups")
	some resource in listed(rule, "resources")
	some name in object_names(rule)
	parts := split(resource, "/")
	subresource := concat("/", array.slice(parts, 1, count(parts)))
}

url_rights(rule) := {{"verb": verb, "url": url} |
	some verb in listed(rule, "verbs")
	some url in listed(rule, "nonResourceURLs")
}

object_names(rule) := {""} if listed(rule, "resourceNames") == set()

else := listed(rule, "resourceNames")

# METADATA
# title: The requester holds every right that the package grants
# description: >-
#   upfront may grant anything. As in Kubernetes, a requester must hold each right
#   cluster-wide, or else escalate and bind on clusterroles.
# custom:
#   fix: Remove the rule, or have someone who holds it apply the package.
#   waivable: false
deny["rbac-escalation"] contains in_entry(rule, {
	"path": rule.path,
	"message": sprintf("grants what you do not hold cluster-wide: %s", [abridged(lacking)]),
	"hint": ask_hint,
}) if {
	some rule in reviewed_rules
	lacking := sort({right_text(right) | some right in rights_in(rule); lacks(right)})
	lacking != []
}

deny["rbac-escalation"] contains in_payload({
	"path": ["permissions"],
	"message": sprintf("grants %d rights, and at most %d are checked one by one", [right_count, max_rights]),
	"hint": "have someone who may escalate and bind clusterroles apply the package",
}) if {
	cannot_delegate
	right_count > max_rights
}

deny["rbac-escalation"] contains {
	"path": resources,
	"message": sprintf("%s, so what Kappital would grant cannot be checked", [ambiguity]),
	"hint": "correct that, or have someone who may escalate and bind clusterroles apply the package",
} if {
	cannot_delegate
}

right_text(right) := concat(" ", [right.verb, right.url])

right_text(right) := concat("", [
	right.verb, " ", right.resource,
	prefixed(".", right.group), prefixed("/", right.subresource), prefixed(" named ", right.name),
])

prefixed(_, "") := ""

prefixed(prefix, text) := concat("", [prefix, text]) if text != ""

abridged(texts) := concat(", ", texts) if count(texts) <= 5

else := sprintf("%s and %d more", [concat(", ", array.slice(texts, 0, 5)), count(texts) - 5])
