# METADATA
# title: PolicyException
# description: A waiver of rules for some objects, with a reason and an end.
package policyexception

spec := input.object.spec

# METADATA
# title: An exception gives its reason
# description: It is shown with each waived finding, to those who did not write the exception.
# entrypoint: true
# custom:
#   fix: Say why the rule does not apply.
#   waivable: false
deny["exception-reason"] contains {"path": ["spec", "reason"], "message": "is blank", "hint": "say why"} if {
	trim_space(spec.reason) == ""
}

# METADATA
# title: The expiry is a full time with its zone
# description: The schema lets through forms that Kubernetes' clients cannot read.
# custom:
#   fix: Write it like 2030-01-31T00:00:00Z.
#   waivable: false
deny["exception-expiry"] contains {
	"path": ["spec", "expires"],
	"message": sprintf("%q is not an RFC 3339 time", [spec.expires]),
	"hint": `write it like "2030-01-31T00:00:00Z"`,
} if {
	not regex.match(`^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]([01]\d|2[0-3]):[0-5]\d)$`, spec.expires)
}

# METADATA
# title: An exception names the kinds that it covers
# description: One that covered every kind by default would waive more than its author may mean.
# custom:
#   fix: 'Name a kind, or write kind: "*" for all.'
#   waivable: false
deny["exception-kind"] contains {
	"path": ["spec", "objects", i, "kind"],
	"message": "is required",
	"hint": `name a kind, or write "*" to cover all, as for a whole namespace`,
} if {
	some i, objects in spec.objects
	not objects.kind
}

# METADATA
# title: An exception names built-in rules that can be waived
# description: Access checks, and rules that rendering depends on, cannot be. A Policy's rule is written POLICY/RULE.
# custom:
#   fix: Remove or correct the rule.
#   waivable: false
deny["exception-rule"] contains {
	"path": ["spec", "rules", i],
	"message": sprintf("%q is no built-in rule that can be waived", [rule]),
	"hint": "remove it, or write POLICY/RULE for a Policy's rule",
	"did_you_mean": {"word": rule, "choices": [choice | some choice in input.parameters.waivable_rules; not is_known(rule)]},
} if {
	some i, rule in spec.rules
	not contains(rule, "/")
	not rule in input.parameters.waivable_rules
	not matches_some(rule)
}

matches_some(pattern) if {
	regex.match(`^[-*a-z0-9]+$`, pattern)
	some rule in input.parameters.waivable_rules
	glob.match(pattern, null, rule)
}

warn["exception-unused"] contains {
	"path": ["spec", "objects", i, field],
	"message": sprintf("%q can match no %s", [pattern, field]),
	"hint": "write it out, with * for any text",
} if {
	some i, objects in spec.objects
	some field, form in {"namespace": `^[-*a-z0-9]*$`, "name": `^[^\s/%?^$|()\[\]]*$`}
	pattern := objects[field]
	not regex.match(form, pattern)
}

is_known(rule) if rule in input.parameters.all_rules
