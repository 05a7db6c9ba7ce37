package persistence

# Nodes are shared, so a cycle may lead through any namespace. Only a resource that selects by pins can close one.
needs.objects.everywhere := {
	"apiVersion": "edge.ncr.com/v1alpha1",
	"kind": "Persistence",
	"namespace": "*",
	"path": terms_path,
} if {
	selected_bases(spec) != set()
}

# The template's name for which a node label of this key would be a pin.
pin_base(key) := name if {
	is_string(key)
	[prefix, name] := split(key, "/")
	prefix in {"node.ncr.com", "edge.node.com"}
	name != "class"
}

selected_bases(persistence_spec) := {pin_base(expression.key) |
	some term in persistence_spec.nodeSelectorTerms
	some expression in term.matchExpressions
}

other_specs contains other.spec if {
	some other in input.facts.objects.everywhere.items
	not other.metadata.deletionTimestamp
	identity(other) != identity(input.object)
}

identity(resource) := [object.get(resource.metadata, field, "") | some field in ["namespace", "name"]]

# Leads from a template's name to the names of those that select by its pins.
selectors_of[selected] contains other.statefulSet.metadata.name if {
	some other in other_specs
	some selected in selected_bases(other)
}

# The templates whose nodes depend on this one's, directly or through others.
dependent_bases contains name if {
	some reached in graph.reachable(selectors_of, {base})
	some name in selectors_of[reached]
}

# METADATA
# title: No two Persistences select by each other's pins
# description: Each would change the labels that the other selects by, so instances could be made and deleted for ever.
# custom:
#   fix: Select by a label that no Persistence sets, in this one or in another of the cycle.
#   waivable: false
deny["term-cycle"] contains {
	"path": array.concat(expression.path, ["key"]),
	"message": sprintf("%q is set by a Persistence whose nodes depend on the labels that this one sets", [expression.value.key]),
	"hint": "select by another label",
} if {
	some expression in expressions
	selected := pin_base(expression.value.key)
	selected != base
	selected in dependent_bases
}
