package declared

# Each selector or set of labels that is written, by an ID.
selections[sprintf("selected/%d/%v", [i, place.path])] := object.union(place, {"declaration": declaration}) if {
	some i, declaration in input.parameters.selectors
	some place in places(declaration.selection)
	is_object(place.value)
	count([part | some part in place.value; not part in {{}, [], null}]) > 0
}

selection_need(selection, target) := object.union(
	{"apiVersion": target.apiVersion, "kind": target.kind, "reference": true, "path": selection.path},
	narrowing(selection.declaration, selection.value),
)

narrowing(declaration, value) := {"selects": value, "selector_at": declaration.selectorAt} if {
	declaration.selectorAt
} else := {"selector": value, "labels_at": object.get(declaration, "labelsAt", "metadata.labels")}

# A watch answers first. What it lacks may have been applied a moment ago, so that is read live.
selection_needs[concat("/", [id, target.kind])] := need if {
	some id, selection in selections
	some target in selection.declaration.targets
	need := object.union(selection_need(selection, target), {"fields": [], "quiet": true})
}

selection_needs[concat("/", [id, target.kind, "live"])] := object.union(selection_need(selection, target), {"live": true}) if {
	input.facts.objects
	some id, selection in selections
	not has_match(id)
	some target in selection.declaration.targets
}

has_match(id) if {
	some target in selections[id].declaration.targets
	input.facts.objects[concat("/", [id, target.kind])].items != []
}

# METADATA
# title: A declared selector selects some object, and declared labels are selected by some
# description: Tools apply such objects in any order. So this only warns, unless declared otherwise.
# custom:
#   fix: Make the selector and the labels agree, or create the object.
deny["selector-unmatched"] contains object.union(selection_severity(selection.declaration), {
	"path": selection.path,
	"message": unmatched(selection.declaration, concat(" or ", [target.kind | some target in selection.declaration.targets])),
	"hint": "make the selector and the labels agree, unless the object is about to be applied",
}) if {
	some id, selection in selections
	every target in selection.declaration.targets {
		input.facts.objects[concat("/", [id, target.kind, "live"])] == {"items": []}
	}
}

unmatched(declaration, kinds) := sprintf("no %s selects these labels", [kinds]) if {
	declaration.selectorAt
} else := sprintf("selects no %s", [kinds])

selection_severity(declaration) := {} if {
	declaration.severity == "error"
	not input.dry_run
} else := {"severity": "warning"}
