// Command formats prints the list of languages as a module of lib.documents.
package main

import (
	"log"
	"os"
	"text/template"

	"upfront.dev/upfront/internal/language"
)

const module = `# Generated from internal/language by "make generate". DO NOT EDIT.
package lib.documents

# METADATA
# description: The languages that a document may have, each with its name, its title and the extensions of its files.
formats := [
{{- range .}}
	{"name": "{{.Format}}", "title": "{{.Title}}", "extensions": [
		{{- range $i, $extension := .Extensions}}{{if $i}}, {{end}}"{{$extension}}"{{end}}]},
{{- end}}
]
`

func main() {
	if err := template.Must(template.New("").Parse(module)).Execute(os.Stdout, language.All); err != nil {
		log.Fatal(err)
	}
}
