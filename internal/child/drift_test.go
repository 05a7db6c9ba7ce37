package child

import (
	"testing"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"upfront.dev/upfront/internal/keyring"
)

func sealed(t *testing.T, key, content string) *unstructured.Unstructured {
	t.Helper()
	manifest := parse[unstructured.Unstructured](t, "{apiVersion: v1, kind: A, "+content+"}")
	NewWithT(t).Expect(Seal(keyring.Key(key), manifest)).To(Succeed())
	return manifest
}

func TestDriftIsAFieldThatWeNoLongerHold(t *testing.T) {
	const port = `"f:spec": {"f:ports": {'k:{"port":80,"protocol":"TCP"}': {".": {}, "f:port": {}}}}`
	for _, c := range []struct {
		content, held string
		current       bool
	}{
		{`spec: {a: 1, b: 2}`, `"f:spec": {"f:a": {}, "f:b": {}}`, true},
		{`spec: {a: 1, b: 2}`, `"f:spec": {"f:a": {}}`, false},
		{`spec: {selector: {a: b}}`, `"f:spec": {"f:selector": {}}`, true},
		{`spec: {a: 1, b: null, c: []}`, `"f:spec": {"f:a": {}}`, true},
		{`rules: null`, `"f:rules": {}`, true},
		{`rules: null`, ``, false},
		{`metadata: {labels: {a: b}}`, ``, false},
		{`spec: {ports: [{port: 80}]}`, port, true},
		{`spec: {ports: [{port: 80, name: a}]}`, port, false},
		{`spec: {ports: [{port: 80}, {port: 81}]}`, port, false},
		{`spec: {ips: [a]}`, `"f:spec": {"f:ips": {'v:"a"': {}}}`, true},
		{`spec: {ips: [a, b]}`, `"f:spec": {"f:ips": {'v:"a"': {}}}`, false},
		{`spec: {a: 1}`, `"f:spec": {"k:[": {}}`, false},
	} {
		manifest := sealed(t, "key", c.content)
		live := object(
			t,
			"managedFields: ["+entry(
				"upfront",
				"Apply",
				`"f:metadata": {"f:annotations": {"f:upfront.dev/applied": {}}}, `+c.held,
			)+"]",
		)
		live.Annotations = manifest.GetAnnotations()
		g := NewWithT(t)
		g.Expect(Current(manifest, live)).To(Equal(c.current), "%+v", c)
		g.Expect(Current(sealed(t, "another key", c.content), live)).To(BeFalse())
	}
}

func TestTheDigestFollowsTheContent(t *testing.T) {
	g := NewWithT(t)
	digest := sealed(t, "key", "data: {a: b, c: d}").GetAnnotations()
	g.Expect(sealed(t, "key", "data: {c: d, a: b}").GetAnnotations()).To(Equal(digest))
	g.Expect(sealed(t, "key", "data: {a: b, c: e}").GetAnnotations()).NotTo(Equal(digest))
}
