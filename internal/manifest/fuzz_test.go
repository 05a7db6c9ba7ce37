package manifest_test

import (
	"bytes"
	"testing"

	"upfront.dev/upfront/internal/fieldpath"
	"upfront.dev/upfront/internal/language"
	"upfront.dev/upfront/internal/manifest"
)

func FuzzRead(f *testing.F) {
	for _, seed := range []string{
		"apiVersion: v1\nkind: A\ndata: |\n  a = 1\n  b\n--- # next\n" +
			"apiVersion: v1\nkind: List\nitems: [{apiVersion: v1, kind: B}, 1]",
		`{"apiVersion": "v1", "kind": "AList", "items": [{"data": 1.0}]} {"kind": "A"} {`,
		"a: &a [*a]", "\xff\xfea\x00:\x00", "a: 1\r---\rb: 2", "a:\n\tb: 1\n...\nc",
	} {
		f.Add([]byte(seed), 2, 3)
	}
	f.Fuzz(func(t *testing.T, data []byte, line, column int) {
		inputs := manifest.Read([]string{manifest.Stdin}, bytes.NewReader(data))
		for _, problem := range inputs.Problems {
			if problem.Message == "" || problem.File != manifest.Stdin || problem.Line < 0 {
				t.Fatalf("a problem lacks its message or place: %+v", problem)
			}
		}
		for _, object := range inputs.Objects {
			// DeepCopy panics on what is not JSON.
			if kind := object.DeepCopy().GroupVersionKind(); kind.Kind == "" || kind.Version == "" {
				t.Fatalf("an object has the kind %v", kind)
			}
			place := object.Locate(fieldpath.New("data"), language.Position{Line: line, Column: column})
			if place.Line < 1 || place.Column < 1 {
				t.Fatalf("a field stands at %+v", place)
			}
		}
	})
}
