package manifest

import (
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"sigs.k8s.io/yaml"
)

var kustomizationNames = []string{"kustomization.yaml", "kustomization.yml", "Kustomization"}

// kustomization is what check needs to know of one.
type kustomization struct {
	file string
	// fragments are the files that it names and that are no whole objects.
	fragments []string
	// changes is false if it only lists resources.
	changes bool
}

// kustomizations holds them by folder, with nil for a folder that has none.
type kustomizations map[string]*kustomization

// leaveOut reports whether a file is a kustomization, or a patch of one in its folder or in one of the two above.
func (all kustomizations) leaveOut(name string, in *Inputs) bool {
	for _, up := range []string{".", "..", "../.."} {
		dir := filepath.Join(filepath.Dir(name), up)
		if _, known := all[dir]; !known {
			all[dir] = readKustomization(dir)
		}
		k := all[dir]
		if k == nil {
			continue
		}
		if k.file == name {
			in.Kustomizations++
			if k.changes {
				in.Overlays = append(in.Overlays, name)
			}
		}
		if k.file == name || slices.Contains(k.fragments, name) {
			return true
		}
	}
	return false
}

// readKustomization returns nil for a file that does not parse, which is then reported as any other.
func readKustomization(dir string) *kustomization {
	for _, base := range kustomizationNames {
		file := filepath.Join(dir, base)
		if _, err := Regular(file); err != nil {
			continue
		}
		var fields map[string]any
		text, err := ReadText(file, unicode.UTF8.NewDecoder())
		if err != nil || yaml.Unmarshal([]byte(text), &fields) != nil || fields["spec"] != nil {
			// One with a spec is Flux's kind of the same name.
			return nil
		}
		k := &kustomization{file: file}
		for key, value := range fields {
			if !slices.Contains([]string{"apiVersion", "kind", "metadata", "resources", "bases"}, key) {
				k.changes = true
				k.addFragments(dir, value)
			}
		}
		return k
	}
	return nil
}

// addFragments takes every string for a file's name. A generator's may follow a key.
func (k *kustomization) addFragments(dir string, value any) {
	switch node := value.(type) {
	case string:
		k.fragments = append(k.fragments, filepath.Join(dir, node[strings.IndexByte(node, '=')+1:]))
	case []any:
		for _, item := range node {
			k.addFragments(dir, item)
		}
	case map[string]any:
		for _, item := range node {
			k.addFragments(dir, item)
		}
	}
}
