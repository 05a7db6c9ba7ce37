package declared

# Each selector or set of labels that is written, by an ID.
selections[sprintf("selected/%d/%v", [i, place.path])] := object.union(place, {"declaration": declaration}) if {
	some i, declaration in input.parameters.selectors
	some place in places(declaration.selection)
	is_object(place.value)
	count([part | some part in place.value; not part in {{}, [], null}]) > 0
	not has_placeholder(place.value)
}

selection_need(selection, target) := object.union(
	{"apiVersion": target.apiVersion, "kind": target.kind, "reference": true, "path": selection.path},
	narrowing(selection.declaration, selection.value),
)

narrowing(declaration, value) := {"selects": value, "selector_at": declaration.selectorAt} if {
	declaration.selectorAt
} else := {"selector": value, "labels_at": object.get(declaration, "labelsAt", "metadata.labels")}

watched_id(id, target) := concat("/", [id, kind_id(target)])

live_id(id, target) := concat("/", [watched_id(id, target), "live"])

# A watch answers first. What it lacks may have been applied a moment ago, so that is read live.
selection_needs[watched_id(id, target)] := need if {
	some id, selection in selections
	some target in selection.declaration.targets
	need := object.union(selection_need(selection, target), {"fields": [], "quiet": true})
}

selection_needs[live_id(id, target)] := need if {
	input.facts.objects
	some id, selection in selections
	not has_match(id)
	some target in selection.declaration.targets
	need := object.union(selection_need(selection, target), {"live": true})
}

has_match(id) if {
	some target in selections[id].declaration.targets
	input.facts.objects[watched_id(id, target)].items != []
}

unmatched_selections contains selection if {
	some id, selection in selections
	every target in selection.declaration.targets {
		input.facts.objects[live_id(id, target)] == {"items": []}
	}
}

# METADATA
# title: A declared selector selects some object, and declared labels are selected by some
# description: Tools apply such objects in any order. So this only warns, unless declared otherwise.
# custom:
#   fix: Make the selector and the labels agree, or create the object.
warn["selector-unmatched"] contains mismatch(selection) if {
	some selection in unmatched_selections
	not is_required(selection.declaration)
}

deny["selector-unmatched"] contains mismatch(selection) if {
	some selection in unmatched_selections
	is_required(selection.declaration)
}

mismatch(selection) := {
	"path": selection.path,
	"message": unmatched(selection.declaration, concat(" or ", {target.kind | some target in selection.declaration.targets})),
	"hint": mismatch_hint(selection.value),
}

unmatched(declaration, kinds) := sprintf("no %s selects these labels", [kinds]) if {
	declaration.selectorAt
} else := sprintf("selects no %s", [kinds])

mismatch_hint(selector) := "write each operator as In, NotIn, Exists or DoesNotExist" if {
	some expression in selector.matchExpressions
	not expression.operator in {"In", "NotIn", "Exists", "DoesNotExist"}
} else := "make the selector and the labels agree, unless the object is about to be applied"
