package pipeline

import (
	"encoding/json"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	applier "gopkg.in/evanphx/json-patch.v4"
	kjson "k8s.io/apimachinery/pkg/util/json"

	"upfront.dev/upfront/internal/fieldpath"
)

// FuzzDefaults fills in a default at any path.
func FuzzDefaults(f *testing.F) {
	f.Add(
		`{"spec": {"parts": [{}, null], "big": 9007199254740993}}`,
		"spec.parts[0].a/b~c",
		`{"value": {"a": 1, "b": {"c": []}}}`,
	)
	f.Add(`{"metadata": 1, "spec": {"a": null}}`, "spec", `{"value": {"a": 1, "": 2}}`)
	f.Add(`null`, "spec", `{"value": 1}`)
	f.Add(`[]`, "", `{}`)
	f.Fuzz(func(t *testing.T, raw, pathText, holder string) {
		var content, value map[string]any
		if kjson.Unmarshal([]byte(raw), &content) != nil || kjson.Unmarshal([]byte(holder), &value) != nil || content == nil {
			return
		}
		g := NewWithT(t)
		encode := func(value any) []byte {
			text, err := json.Marshal(value)
			g.Expect(err).NotTo(HaveOccurred())
			return text
		}
		before, path := encode(content), fieldpath.Parse(strings.ToValidUTF8(pathText, ""), content)
		operations := fill(content, path, value["value"])
		g.Expect(fill(content, path, value["value"])).To(BeEmpty(), "a second pass must add nothing")
		if len(operations) == 0 {
			g.Expect(encode(content)).To(Equal(before))
			return
		}
		patch, err := applier.DecodePatch(encode(operations))
		g.Expect(err).NotTo(HaveOccurred())
		// The library takes an empty key for the object itself.
		if !strings.Contains(string(encode(content)), `"":`) {
			g.Expect(patch.Apply(before)).To(MatchJSON(encode(content)))
		}
	})
}
