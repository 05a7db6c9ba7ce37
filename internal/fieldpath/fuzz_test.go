package fieldpath

import (
	"encoding/json"
	"slices"
	"testing"
	"unicode/utf8"
)

func FuzzParse(f *testing.F) {
	for _, seed := range []string{
		"spec.ports[0].name", "spec.labels.app.kubernetes.io/name", "spec.labels[7]",
		"[", "..", "a[-1]", "a[99999999999999999999]",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		path := Parse(text, tree)
		existing := path.Existing(tree)
		if _, found := existing.Lookup(tree); !found || !path.HasPrefix(existing) {
			t.Fatalf("%v is not an existing prefix of %v", existing, path)
		}
		encoded, err := json.Marshal(path)
		var decoded Path
		if err == nil {
			err = json.Unmarshal(encoded, &decoded)
		}
		if err != nil || (utf8.ValidString(text) && !slices.Equal(decoded, path)) {
			t.Fatalf("%v comes back from JSON as %v: %v", path, decoded, err)
		}
	})
}
