package stamp

import (
	"testing"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"upfront.dev/upfront/internal/keyring"
)

func TestAStampHoldsForOneSpecOfOneObject(t *testing.T) {
	key := keyring.Generate()
	stamped := &unstructured.Unstructured{Object: map[string]any{
		"apiVersion": "example.com/v1", "kind": "Widget",
		"metadata": map[string]any{"namespace": "team", "name": "a"},
		"spec":     map[string]any{"size": int64(1)},
	}}
	stamped.SetAnnotations(map[string]string{Annotation: For(key, stamped)})
	after := func(change func(*unstructured.Unstructured)) bool {
		changed := stamped.DeepCopy()
		change(changed)
		return Valid(key, changed)
	}

	g := NewWithT(t)
	g.Expect(after(func(u *unstructured.Unstructured) { u.SetLabels(map[string]string{"a": "b"}) })).To(BeTrue())
	g.Expect(after(func(u *unstructured.Unstructured) { u.Object["spec"] = map[string]any{"size": int64(2)} })).
		To(BeFalse())
	g.Expect(after(func(u *unstructured.Unstructured) { u.SetName("b") })).To(BeFalse())
	g.Expect(after(func(u *unstructured.Unstructured) { u.SetNamespace("other") })).To(BeFalse())
	g.Expect(after(func(u *unstructured.Unstructured) { u.SetKind("Gadget") })).To(BeFalse())
	g.Expect(Valid(keyring.Key("another"), stamped)).To(BeFalse())
}

func named(name, prefix, stamp string) *unstructured.Unstructured {
	return &unstructured.Unstructured{Object: map[string]any{
		"apiVersion": "example.com/v1", "kind": "Widget", "spec": map[string]any{},
		"metadata": map[string]any{"name": name, "generateName": prefix, "annotations": map[string]any{Annotation: stamp}},
	}}
}

func TestANameAndAPrefixAreToldApart(t *testing.T) {
	g, key := NewWithT(t), keyring.Generate()
	ofName, ofPrefix := For(key, named("a", "", "")), For(key, named("", "a", ""))
	g.Expect(Valid(key, named("ab2c4d", "a", ofPrefix))).To(BeTrue())
	g.Expect(Valid(key, named("a", "other", ofName))).To(BeTrue())

	g.Expect(Valid(key, named("ab2c4d", "a", ofName))).To(BeFalse())
	g.Expect(Valid(key, named("b", "a", ofName))).To(BeFalse())
	g.Expect(Valid(key, named("a", "", ofPrefix))).To(BeFalse())
	g.Expect(Valid(key, named("chosen", "a", ofPrefix))).To(BeFalse())
}

func TestAKeyOfVersion1KeepsItsStamps(t *testing.T) {
	g, key := NewWithT(t), keyring.Key("key")
	stored := key.Digest("stamp", []byte("Widget.example.com"), nil, []byte("a"), []byte("{}"))
	for _, object := range []*unstructured.Unstructured{
		named("a", "", stored), named("ab2c4d", "a", stored), named("chosen", "a", stored),
	} {
		g.Expect(Valid(key, object)).To(BeTrue())
		g.Expect(For(key, object)).To(Equal(stored), "a replica of the earlier release must accept it too")
	}
}
