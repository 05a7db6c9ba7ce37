# METADATA
# description: Embedded documents.
package lib.documents

# METADATA
# description: The finding, if any, for a document that does not parse. The id is its name in needs.documents.
syntax_faults(id, path, language) := {{
	"path": path,
	"line": error.line,
	"column": error.column,
	"message": sprintf("not valid %s: %s", [language, error.message]),
	"hint": "correct the syntax",
} |
	error := input.facts.documents[id].error
}

# METADATA
# description: The name of a format in a sentence.
title(name) := [format.title | some format in formats; format.name == name][0]
