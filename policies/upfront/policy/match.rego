# METADATA
# title: Policy
# description: A user's policy, which must not be able to lock the cluster.
package policy

import data.lib.names
import data.lib.paths
import data.lib.selectors

match := {"path": ["spec", "match"], "value": input.object.spec.match}

gatekeeper := {"path": ["spec", "gatekeeper"], "value": input.object.spec.gatekeeper}

# The parts of a spec that name or select namespaces.
selections contains match

selections contains paths.child(gatekeeper, process) if some process in ["webhook", "audit", "sync"]

kinds := [{"path": entry.path, "api_version": entry.value.apiVersion, "kind": entry.value.kind, "group": group} |
	some entry in paths.children(match, "kinds")
	group := trim_suffix(regex.replace(entry.value.apiVersion, `[^/]*$`, ""), "/")
]

# METADATA
# title: A matched kind names its group
# description: A wildcard for the group would match what must never be matched. The kind and the version may be *.
# entrypoint: true
# custom:
#   fix: Give the apiVersion and the kind as a manifest has them.
#   waivable: false
deny["match-kind"] contains {
	"path": entry.path,
	"message": sprintf("%q and %q are not an apiVersion and a kind", [entry.api_version, entry.kind]),
	"hint": "write them as a manifest does, with * only for the whole kind or version",
} if {
	some entry in kinds
	not is_well_formed(entry)
}

is_well_formed(entry) if {
	regex.match(`^([a-z0-9][-a-z0-9.]*/)?[a-z][a-z0-9]*$|^[a-z0-9][-a-z0-9.]*/\*$`, entry.api_version)
	regex.match(`^[A-Z][A-Za-z0-9]*$|^\*$`, entry.kind)
}

# A Constraint may match all groups. What is protected is then left out.
is_well_formed(entry) if {
	input.object.spec.gatekeeper
	entry.api_version == "*/*"
	regex.match(`^[A-Z][A-Za-z0-9]*$|^\*$`, entry.kind)
}

# METADATA
# title: No kind is matched that the cluster or upfront needs in order to recover
# description: >-
#   A faulty policy on Secrets, Leases, reviews, webhook configurations or upfront's own
#   kinds could not be taken back, and Secret values must never reach Rego.
# custom:
#   fix: Remove the kind. To check a Secret's keys, use needs.secrets in a policy on the kind that names it.
#   waivable: false
deny["match-protected"] contains {
	"path": entry.path,
	"message": sprintf("a policy on %s could lock the cluster", [entry.kind]),
	"hint": "remove it",
} if {
	some entry in kinds
	is_protected(entry)
}

deny["match-protected"] contains {
	"path": entry.path,
	"message": sprintf("no policy can read %s objects", [entry.value.kind]),
	"hint": "remove it",
} if {
	some entry in paths.children(gatekeeper, "inventory")
	regex.match(`^(v1 Secret|upfront\.dev/.*)$`, concat(" ", [entry.value.apiVersion, entry.value.kind]))
}

is_protected(entry) if entry.group in {"upfront.dev", "authentication.k8s.io", "authorization.k8s.io", "coordination.k8s.io"}

is_protected(entry) if entry.group == "admissionregistration.k8s.io"

is_protected(entry) if [entry.group, entry.kind] in {["", "Secret"], ["*", "Secret"]}

# Kubernetes' own groups have no dot, or end in k8s.io.
needs_opt_in contains entry if {
	not matches_all
	some entry in kinds
	regex.match(`^[^.]*$|\.k8s\.io$`, entry.group)
	is_well_formed(entry)
	not "*" in {entry.group, entry.kind}
	not is_protected(entry)
	not qualified(entry) in object.get(input.parameters, "cluster_kinds", [])
}

matches_all if {
	input.object.spec.gatekeeper
	input.parameters.constraints_match_all
}

qualified(entry) := trim_suffix(concat(".", [entry.kind, entry.group]), ".")

needs.kinds[paths.text(entry.path)] := {"path": entry.path, "apiVersion": api_version, "kind": entry.kind} if {
	some entry in needs_opt_in
	api_version := replace(entry.api_version, "*", "v1")
}

# METADATA
# title: A cluster-scoped kind of Kubernetes is matched only with the admin's consent
# description: No namespace can be exempt from such a policy, so a fault in it reaches nodes and the control plane.
# custom:
#   fix: Add the kind to the chart's policies.clusterKinds.
#   waivable: false
deny["match-cluster-scoped"] contains {
	"path": entry.path,
	"message": sprintf("%s is a cluster-scoped kind of Kubernetes itself", [entry.kind]),
	"hint": sprintf("an admin must add %q to the chart's policies.clusterKinds", [qualified(entry)]),
} if {
	some entry in needs_opt_in
	input.facts.kinds[paths.text(entry.path)] == {"served": true, "namespaced": false}
}

# METADATA
# title: Namespaces are named or selected in a form that Kubernetes accepts
# description: They go into a webhook configuration that all policies share.
# custom:
#   fix: Correct the name or the selector.
#   waivable: false
deny["match-namespaces"] contains {
	"path": namespace.path,
	"message": sprintf("%q is not a namespace's name", [namespace.value]),
	"hint": "write it out, with * for any text, or use namespaceSelector",
} if {
	some selection in selections
	some field in ["namespaces", "excludedNamespaces"]
	some namespace in paths.children(selection, field)
	not names.is_dns_label(replace(namespace.value, "*", "a"))
}

deny["match-namespaces"] contains finding if {
	some selection in selections
	some field in ["namespaceSelector", "objectSelector"]
	some finding in selectors.syntax_faults(paths.child(selection, field))
}

# METADATA
# title: Every namespace that is named can be matched
# description: Policies never apply in kube-system, in upfront's own namespace, or in the chart's exemptNamespaces.
# custom:
#   fix: Remove the namespace.
warn["match-exempt"] contains {
	"path": namespace.path,
	"message": sprintf("%s is never matched", [namespace.value]),
	"hint": "remove it",
} if {
	some namespace in paths.children(match, "namespaces")
	namespace.value in input.parameters.exempt_namespaces
}
