package main

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"sigs.k8s.io/yaml"
)

// neverPrune tells each installer to leave a CRD that is no longer rendered, since its resources would go with it.
var neverPrune = map[string]string{
	"helm.sh/resource-policy":           "keep",
	"kustomize.toolkit.fluxcd.io/prune": "disabled",
	"argocd.argoproj.io/sync-options":   "Prune=false,Delete=false",
	// Otherwise the CRD that was left would keep its Application out of sync.
	"argocd.argoproj.io/compare-options": "IgnoreExtraneous",
}

// trimCRDs drops from generated CRDs the descriptions that come from Kubernetes' own types. They are two thirds of
// the text, which would weigh on the chart and the binary, and `kubectl explain pod` has them all.
//
// It also lets embedded objects keep the metadata that the API server adds, so that they can be pasted from
// `kubectl get`, and marks each CRD so that no installer prunes it.
func trimCRDs() error {
	comments, err := readSource(os.DirFS("api"))
	if err != nil {
		return err
	}
	names, _ := filepath.Glob("config/chart/files/crds/*.yaml") // The pattern is well formed.
	for _, name := range names {
		err = errors.Join(err, trimFile(name, comments))
	}
	return err
}

func readSource(api fs.FS) (string, error) {
	var source strings.Builder
	err := fs.WalkDir(api, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		text, err := fs.ReadFile(api, name)
		source.Write(text)
		return err
	})
	return oneLine(strings.ReplaceAll(source.String(), "// ", " ")), err
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

func trimFile(name, ours string) error {
	text, err := os.ReadFile(name)
	if err != nil {
		return err
	}
	var crd map[string]any
	if err := yaml.Unmarshal(text, &crd); err != nil {
		return err
	}
	trim(crd, ours)
	// The server and the chart know our CRDs from another operator's by the label.
	metadata := crd["metadata"].(map[string]any)
	metadata["labels"] = map[string]string{"app.kubernetes.io/part-of": "upfront"}
	metadata["annotations"] = neverPrune
	return writeYAML(name, crd)
}

func trim(node any, ours string) {
	switch node := node.(type) {
	case []any:
		for _, item := range node {
			trim(item, ours)
		}
	case map[string]any:
		if description, ok := node["description"].(string); ok && !strings.Contains(ours, oneLine(description)) {
			delete(node, "description")
		}
		properties, _ := node["properties"].(map[string]any)
		if properties["finalizers"] != nil && properties["namespace"] != nil {
			allowServerFields(properties)
		}
		for _, child := range node {
			trim(child, ours)
		}
	}
}

// allowServerFields completes the schema of an embedded object's metadata.
func allowServerFields(properties map[string]any) {
	for _, name := range []string{"creationTimestamp", "generateName", "resourceVersion", "uid"} {
		properties[name] = map[string]any{"type": "string", "nullable": true}
	}
	properties["generation"] = map[string]any{"type": "integer", "format": "int64"}
	opaque := map[string]any{"type": "object", "x-kubernetes-preserve-unknown-fields": true}
	list := map[string]any{"type": "array", "items": opaque}
	properties["managedFields"], properties["ownerReferences"] = list, list
}
