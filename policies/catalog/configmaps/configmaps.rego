# METADATA
# title: configmaps
# description: ConfigMaps whose documents do not parse.
package configmaps

import data.lib.documents

format_names := [format.name | some format in documents.formats]

by_extension[extension] := format.name if {
	some format in documents.formats
	some extension in format.extensions
}

# The annotation takes a format's name or one of its extensions.
formats := object.union(by_extension, {name: name | some name in format_names})

formats_path := ["metadata", "annotations", "upfront.dev/formats"]

declarations contains [trim_space(part) | some part in split(entry, "=")] if {
	some entry in split(input.object.metadata.annotations["upfront.dev/formats"], ",")
	trim_space(entry) != ""
}

declared_formats[key] := min({formats[lower(format)] | some [other, format] in declarations; other == key}) if {
	some [key, _] in declarations
}

format_of(key) := format if {
	format := declared_formats[key]
} else := by_extension[regex.find_all_string_submatch_n(`\.([a-z0-9]+)$`, lower(key), 1)[0][1]]

# Something expands these before the text is parsed: {{ x }}, {% x %}, <%= x %>, %{x}, ${X}, $(X), $X,
# $x as a value, @X@, __X__, %X% and [[ .x ]].
markers := `\{\{|\{%|<%|%\{|\$[{(A-Z_]|[=:]\s*\$[a-z]|@[A-Z_]+@|__[A-Z_]+__|%[A-Z_]+%|\[\[\s*\.`

needs.documents[key] := {"path": ["data", key], "format": format_of(key), "syntax_only": true} if {
	some key, text in input.object.data
	is_string(text)
	trim_space(text) != ""
}

syntax_faults(key) := {with_column(fault) | some fault in documents.syntax_faults(key, ["data", key], title)} if {
	input.facts.documents[key].error
	not regex.match(markers, input.object.data[key])
	title := documents.title(format_of(key))
}

# A reply gives only the line, and such a text is often one long line.
with_column(fault) := object.union(fault, {"message": sprintf("%s, at column %d", [fault.message, fault.column])}) if {
	fault.column > 1
} else := fault

# METADATA
# title: A ConfigMap's key parses in the format that upfront.dev/formats declares for it
# description: The program that reads it would fail at its next start. Text with template or variable markers is left alone.
# entrypoint: true
# custom:
#   fix: Correct the syntax.
deny["config-syntax"] contains finding if {
	some key, _ in declared_formats
	some finding in syntax_faults(key)
}

# METADATA
# title: A ConfigMap's key that ends in the file extension of a known format parses
# description: Some programs read more than the format allows, so this only warns. Text with markers is left alone.
# custom:
#   fix: Correct the syntax. To have such a fault refused, declare the format in the annotation upfront.dev/formats.
warn["config-extension"] contains finding if {
	some key, _ in input.facts.documents
	not declared_formats[key]
	some finding in syntax_faults(key)
}

# METADATA
# title: The annotation upfront.dev/formats gives keys of the ConfigMap a known format
# description: An entry that does not has no effect.
# custom:
#   fix: Write it like "telegraf.conf=toml,app=json".
warn["config-formats"] contains {"path": formats_path, "message": message, "hint": hint} if {
	some declaration in declarations
	[message, hint] := declaration_problem(declaration)
}

formats_hint := sprintf("use %s or %s", [concat(", ", array.slice(format_names, 0, last)), format_names[last]]) if {
	last := count(format_names) - 1
}

declaration_problem(declaration) := [sprintf("%q is not KEY=FORMAT", [concat("=", declaration)]), formats_hint] if {
	not is_declaration(declaration)
} else := [sprintf("data has no key %q", [declaration[0]]), "correct the key, or remove the entry"] if {
	not input.object.data[declaration[0]]
}

is_declaration([_, format]) if formats[lower(format)]
