package main

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"errors"
	"log"
	"strings"

	"go.yaml.in/yaml/v3"
)

// shorten writes documents whole but without comments, and with each small value on one line.
func shorten(documents []string) string {
	var texts []string
	for _, document := range documents {
		var root yaml.Node
		if yaml.Unmarshal([]byte(document), &root) == nil && len(root.Content) > 0 {
			fold(root.Content[0], 0)
			texts = append(texts, yamlText(root.Content[0]))
		}
	}
	return strings.Join(texts, "\n---\n")
}

// fold reports whether node now takes one line.
func fold(node *yaml.Node, depth int) bool {
	node.HeadComment, node.LineComment, node.FootComment = "", "", ""
	fits := depth > 0 && !strings.Contains(node.Value, "\n")
	for i, child := range node.Content {
		var payload yaml.Node
		decoded, _ := base64.StdEncoding.DecodeString(child.Value)
		if bytes.HasPrefix(decoded, []byte("{")) && json.Valid(decoded) && yaml.Unmarshal(decoded, &payload) == nil {
			*child = *payload.Content[0]
			node.Content[max(i-1, 0)].HeadComment = "Shown decoded. The field holds this as JSON, in base64."
			fits = false
		}
		fits = fold(child, depth+1) && fits
	}
	if node.Kind == yaml.ScalarNode {
		return fits
	}
	node.Style = yaml.FlowStyle
	const keyWidth = 30
	if !fits || 2*depth+keyWidth+len(yamlText(node)) > width {
		node.Style = 0
	}
	return node.Style == yaml.FlowStyle
}

func yamlText(node *yaml.Node) string {
	var text strings.Builder
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	if err := errors.Join(encoder.Encode(node), encoder.Close()); err != nil {
		log.Fatalf("writing an example: %v", err)
	}
	return strings.TrimSpace(text.String())
}
