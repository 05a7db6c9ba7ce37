package fieldpath

import (
	"encoding/json"
	"testing"

	. "github.com/onsi/gomega"
)

var tree = map[string]any{"spec": map[string]any{
	"labels": map[string]any{"app": "a", "app.kubernetes.io/name": "b", "7": "c"},
	"ports":  []any{map[string]any{"name": "http"}},
}}

func TestParseFollowsTheKeysOfTheTree(t *testing.T) {
	for text, want := range map[string]Path{
		"spec.ports[0].name":                 New("spec", "ports").At(0).Child("name"),
		"spec.labels.app.kubernetes.io/name": New("spec", "labels", "app.kubernetes.io/name"),
		"spec.labels[7]":                     New("spec", "labels", "7"),
		"spec.absent[2].x":                   New("spec", "absent").At(2).Child("x"),
	} {
		NewWithT(t).Expect(Parse(text, tree)).To(Equal(want), text)
	}
}

func TestNotations(t *testing.T) {
	g := NewWithT(t)
	path := New("spec", "a.b/~c").At(1).Child("d")
	g.Expect(path.String()).To(Equal(`spec["a.b/~c"][1].d`))
	g.Expect(path.Pointer()).To(Equal("/spec/a.b~1~0c/1/d"))

	var decoded Path
	g.Expect(json.Unmarshal([]byte(`["spec","a.b/~c",1,"d"]`), &decoded)).To(Succeed())
	g.Expect(decoded).To(Equal(path))
	g.Expect(json.Unmarshal([]byte(`["spec",-1]`), &decoded)).To(MatchError(ContainSubstring("not -1")))
}

func TestExistingStopsAtTheFirstAbsentStep(t *testing.T) {
	NewWithT(t).Expect(New("spec", "ports").At(3).Child("name").Existing(tree)).To(Equal(New("spec", "ports")))
}
