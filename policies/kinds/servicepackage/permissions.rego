package servicepackage

permissions := items(payload, ["permissions"])

rules := rules_of(payload)

# The placed rules of a payload, under the name of their account.
rules_of(content) := [{"kind": "account", "name": name, "path": array.concat(entry.path, rule.path), "value": rule.value} |
	some entry in items(content, ["permissions"])
	some rule in items(entry.value, ["rules"])
	name := sprintf("%v", [object.get(entry.value, "serviceAccountName", "")])
]

listed(rule, field) := {value | some value in rule.value[field]; is_string(value)}

# METADATA
# title: Each RBAC rule is complete
# description: A rule has verbs, and either nonResourceURLs or both apiGroups and resources.
# custom:
#   fix: Complete the rule, or split it in two.
deny["rule-invalid"] contains in_entry(rule, {"path": rule.path, "message": "has no verbs", "hint": "add one"}) if {
	some rule in rules
	listed(rule, "verbs") == set()
	well_typed(rule)
}

deny["rule-invalid"] contains in_entry(rule, {"path": rule.path, "message": message, "hint": hint}) if {
	some rule in rules
	used := {field |
		some field in ["apiGroups", "resources", "resourceNames", "nonResourceURLs"]
		listed(rule, field) != set()
	}
	[message, hint] := target_problem(used)
	well_typed(rule)
}

target_problem(used) := ["mixes nonResourceURLs with resources", "split it in two"] if {
	"nonResourceURLs" in used
	count(used) > 1
}

target_problem(used) := ["applies to nothing", "give it apiGroups and resources, or nonResourceURLs"] if {
	not "nonResourceURLs" in used
	{"apiGroups", "resources"} - used != set()
}

# METADATA
# title: RBAC rules name what they grant
# description: A wildcard also grants whatever is added to the cluster later.
# custom:
#   fix: List the verbs, groups and resources.
warn["wildcard-rule"] contains in_entry(rule, {
	"path": rule.path,
	"message": sprintf("has * in %s", [concat(" and ", fields)]),
	"hint": "list what is needed",
}) if {
	some rule in rules
	fields := [field | some field in ["verbs", "apiGroups", "resources"]; has_wildcard(rule, field)]
	fields != []
}

has_wildcard(rule, field) if {
	some value in listed(rule, field)
	split(value, "/")[0] == "*"
}

# METADATA
# title: A package uses only its own accounts
# description: Another's account, or rights for the default one, would share rights between packages.
# custom:
#   fix: Declare an account of the package's own in permissions.
deny["foreign-account"] contains in_payload({
	"path": array.concat(entry.path, ["serviceAccountName"]),
	"message": "the default account is shared by all packages",
	"hint": "name an account of this package's own",
}) if {
	some entry in permissions
	entry.value.serviceAccountName == "default"
}

deny["foreign-account"] contains in_entry(workload, {
	"path": array.concat(workload.path, ["template", "spec", field]),
	"message": sprintf("the account %q is not this package's", [account]),
	"hint": "declare it in permissions",
	"did_you_mean": {"word": account, "choices": accounts},
}) if {
	some workload in typed_workloads
	some field in ["serviceAccountName", "serviceAccount"]
	account := workload.value.template.spec[field]
	not account in (accounts | {"", "default"})
}

accounts contains name_in(entry, "serviceAccountName") if some entry in permissions
