package servicepackage

# Access is checked on all of the payload, whatever other faults it has and whatever has changed.
requested := input.facts.documents.payload.value if not exempt

needs.access[access_id(right)] := object.union(right, {"path": resources}) if {
	some rights in [object_rights, delegation_rights, rule_rights]
	some right in rights
}

access_id(right) := json.marshal(right)

lacks(right) if input.facts.access[access_id(right)].allowed == false

object_rights := crd_rights | {right | some [_, right] in namespaced_rights}

crd_rights contains {"verb": verb, "group": "apiextensions.k8s.io", "resource": "customresourcedefinitions"} if {
	items(requested, ["customResourceDefinitions"]) != []
	some verb in ["create", "update"]
}

namespaced_rights contains [["permissions"], may_create("", "serviceaccounts")] if items(requested, ["permissions"]) != []

namespaced_rights contains [["workload", list], may_create("apps", lower(list))] if {
	some list, _ in workload_kinds
	items(requested, ["workload", list]) != []
}

may_create(group, resource) := {
	"verb": "create", "group": group, "resource": resource,
	"namespace": object.get(input.object.metadata, "namespace", "kappital-system"),
}

# METADATA
# title: The requester may write CRDs
# description: upfront creates and updates the package's CRDs with its own rights.
# custom:
#   fix: Have someone who may create and update CRDs apply the package.
#   waivable: false
deny["crd-escalation"] contains in_payload({
	"path": ["customResourceDefinitions"],
	"message": sprintf("you may not %s customresourcedefinitions", [concat(" or ", verbs)]),
	"hint": ask_hint,
}) if {
	verbs := {right.verb | some right in crd_rights; lacks(right)}
	verbs != set()
}

# METADATA
# title: The requester may create the accounts and workloads
# description: upfront creates them with its own rights.
# custom:
#   fix: Have someone who may create them in kappital-system apply the package.
#   waivable: false
deny["workload-escalation"] contains in_payload({
	"path": path,
	"message": sprintf("you may not create %s in %s", [right.resource, right.namespace]),
	"hint": ask_hint,
}) if {
	some [path, right] in namespaced_rights
	lacks(right)
}

ask_hint := "ask for the right, or have someone who holds it apply the package"
