package webhooks

import (
	"encoding/json"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	kjson "k8s.io/apimachinery/pkg/util/json"

	"upfront.dev/upfront/internal/finding"
)

func FuzzDecodeReadsAsKubernetesDoes(f *testing.F) {
	f.Add(`{"a": [1, -0, 1.0, 1e3, 9007199254740993, 9223372036854775808, true, null, {}, []], "b": 1, "b": {"c": false}}`)
	f.Add(`{"\u00e9\ud800": "\n` + "\xff" + `"}`)
	f.Add(`{"a": 1e999}`)
	f.Add(`{"a": [1,`)
	f.Fuzz(func(t *testing.T, raw string) {
		var want map[string]any
		wantErr := kjson.Unmarshal([]byte(raw), &want)
		got, err := decodeObject([]byte(raw), "")
		// The transport has refused what is not JSON.
		g := NewWithT(t)
		if wantErr == nil && want != nil {
			g.Expect(got, err).To(HaveField("Object", Equal(want)))
		} else if json.Valid([]byte(raw)) {
			g.Expect(err).To(HaveOccurred())
		}
	})
}

func FuzzOutgoing(f *testing.F) {
	for _, seed := range []string{
		"field is immutable field", "a\nb\x1b[0m\xff", strings.Repeat("é", maxLine), strings.Repeat("is immutable", 125),
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		line := outgoing(text)
		if line != finding.Printable(line) || len(line) > 2*maxLine || isImmutable.MatchString(line) ||
			immutableField.MatchString(line) {
			t.Fatalf("%q is not fit to send", line)
		}
	})
}
