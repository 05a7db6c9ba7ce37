package persistence

import data.lib.labels
import data.lib.paths

terms_path := ["spec", "nodeSelectorTerms"]

terms := paths.children({"path": ["spec"], "value": spec}, "nodeSelectorTerms")

expressions := requirements("matchExpressions")

# The placed requirements of all terms, with every field present.
requirements(list) := [object.union({"value": {"key": "", "operator": "", "values": []}}, requirement) |
	some term in terms
	some requirement in paths.children(term, list)
]

operators := ["In", "NotIn", "Exists", "DoesNotExist", "Gt", "Lt"]

# METADATA
# title: A term has a requirement
# description: An empty term selects no node in Kubernetes, and every node in the original controller.
# custom:
#   fix: Add a requirement. To select all nodes, write an empty list of terms.
#   waivable: false
deny["term-empty"] contains {
	"path": term.path,
	"message": "has no requirement",
	"hint": "add one, or write nodeSelectorTerms: [] for all nodes",
} if {
	some term in terms
	object.get(term.value, "matchExpressions", []) == []
	object.get(term.value, "matchFields", []) == []
}

# METADATA
# title: An expression has one of Kubernetes' operators
# description: No other can be evaluated.
# custom:
#   fix: Use In, NotIn, Exists, DoesNotExist, Gt or Lt.
#   waivable: false
deny["term-operator"] contains {
	"path": array.concat(expression.path, ["operator"]),
	"message": sprintf("%q is not an operator", [expression.value.operator]),
	"hint": "use In, NotIn, Exists, DoesNotExist, Gt or Lt",
} if {
	some expression in expressions
	not expression.value.operator in operators
}

# METADATA
# title: An expression has the values that its operator takes
# description: In and NotIn take some, Exists and DoesNotExist none, and Gt and Lt one integer. Each is a label value.
# custom:
#   fix: Correct the values or the operator.
#   waivable: false
deny["term-values"] contains {"path": array.concat(expression.path, ["values"]), "message": message, "hint": hint} if {
	some expression in expressions
	[message, hint] := values_problem(expression.value.operator, expression.value.values)
}

values_problem(operator, values) := [sprintf("%s needs values", [operator]), "add one"] if {
	operator in {"In", "NotIn"}
	values == []
} else := [sprintf("%s takes no values", [operator]), "remove them"] if {
	operator in {"Exists", "DoesNotExist"}
	values != []
} else := [sprintf("%s takes exactly one integer, without a sign", [operator]), `write it like ["3"]`] if {
	operator in {"Gt", "Lt"}
	not is_one_integer(values)
} else := [sprintf("%s is not a label value", [json.marshal(invalid[0])]), "use up to 63 letters, digits and inner -_."] if {
	invalid := [value | some value in values; not labels.is_value(value)]
}

# Kubernetes parses it into 64 bits. Digits of one length compare as text.
is_one_integer([value]) if {
	is_string(value)
	regex.match(`^[0-9]+$`, value)
	digits := trim_left(value, "0")
	[count(digits), digits] <= [19, "9223372036854775807"]
}

# METADATA
# title: An expression's key is a label that this resource does not set
# description: Selecting by the pin would make the selection depend on its own result.
# custom:
#   fix: Use the key of another node label.
#   waivable: false
deny["term-key"] contains {
	"path": array.concat(expression.path, ["key"]),
	"message": sprintf("%q is not a label key", [expression.value.key]),
	"hint": labels.key_hint,
} if {
	some expression in expressions
	not labels.is_key(expression.value.key)
}

deny["term-key"] contains {
	"path": array.concat(expression.path, ["key"]),
	"message": sprintf("%q is a label that this Persistence sets on the nodes it selects", [expression.value.key]),
	"hint": "select by another label, or rename the template",
} if {
	some expression in expressions
	pin_base(expression.value.key) == base
}

# METADATA
# title: A field requirement compares metadata.name with one value
# description: Kubernetes selects nodes by no other field.
# custom:
#   fix: Use the key metadata.name, In or NotIn, and one value. For several nodes, write a term for each.
#   waivable: false
deny["term-field"] contains {"path": array.concat(requirement.path, [field]), "message": message, "hint": hint} if {
	some requirement in requirements("matchFields")
	some [field, false, message, hint] in [
		["key", requirement.value.key == "metadata.name", "is not a field that selects nodes", `use "metadata.name"`],
		["operator", requirement.value.operator in {"In", "NotIn"}, "is not an operator for a field", "use In or NotIn"],
		["values", count(requirement.value.values) == 1, "must hold exactly one name", "write a requirement for each node"],
	]
}

# METADATA
# title: There is one term
# description: A node is selected if it matches any term, whereas the original controller required all of them.
# custom:
#   fix: If a node must meet all requirements, put them into one term.
warn["terms-ored"] contains {
	"path": terms_path,
	"message": "a node need match only one term; the original controller required all",
	"hint": "merge them to require all",
} if {
	count(terms) > 1
}

# METADATA
# title: The list of terms is not empty
# description: An empty list selects every node, those of the control plane too.
# custom:
#   fix: Add a term, or remove the field to select the nodes labelled node.ncr.com/class=touchpoint.
warn["all-nodes"] contains {
	"path": terms_path,
	"message": "an empty list selects every node",
	"hint": "add a term, or remove the field for touchpoint nodes only",
} if {
	spec.nodeSelectorTerms == []
}
