package main

import (
	"strings"

	"github.com/open-policy-agent/opa/v1/ast"
)

// prose turns the indented "name: meaning" lines of a description into a list.
func prose(description string) string {
	var lines []string
	inList := false
	for line := range strings.SplitSeq(strings.TrimSpace(description), "\n") {
		name, meaning, named := strings.Cut(line, ":")
		isItem := named && strings.HasPrefix(line, " ")
		if isItem != inList {
			lines = append(lines, "")
		}
		inList = isItem
		if isItem {
			line = "- `" + strings.ReplaceAll(strings.TrimSpace(name), ", ", "`, `") + "`: " + strings.TrimSpace(meaning)
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "\n")
}

// summary is the first sentence.
func summary(description string) string {
	first, _, _ := strings.Cut(strings.Join(strings.Fields(description), " ")+" ", ". ")
	return first
}

// layOut writes a value as Rego, with a line for each part of what does not fit on one.
func layOut(term *ast.Term, indent string) string {
	text := term.String()
	if len(indent)+len(text) <= width {
		return text
	}
	var parts string
	inner := indent + "  "
	brackets := "{}"
	add := func(part *ast.Term) { parts += inner + layOut(part, inner) + ",\n" }
	switch value := term.Value.(type) {
	case ast.Object:
		value.Foreach(func(key, part *ast.Term) { parts += inner + key.String() + ": " + layOut(part, inner) + ",\n" })
	case ast.Set:
		value.Sorted().Foreach(add)
	case *ast.Array:
		value.Foreach(add)
		brackets = "[]"
	default:
		return text
	}
	return brackets[:1] + "\n" + parts + indent + brackets[1:]
}
