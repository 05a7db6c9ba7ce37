package child

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/kubernetes/scheme"
)

func ownerWith(t *testing.T, label string) Owner {
	t.Helper()
	return Owner{
		Object: object(t, "namespace: ns, name: db, uid: now"),
		Kind:   schema.FromAPIVersionAndKind("a.io/v1", "A"),
		Label:  label,
	}
}

// marks are what the words in the tests below add to an object's metadata.
var marks = map[string]string{
	"namespaced":     "namespace: ns",
	"controlled":     "ownerReferences: [{apiVersion: a.io/v1, kind: A, name: db, uid: now, controller: true}]",
	"referenced":     "ownerReferences: [{apiVersion: a.io/v1, kind: A, name: db, uid: now}]",
	"stale":          "ownerReferences: [{apiVersion: a.io/v2, kind: A, name: db, uid: earlier, controller: true}]",
	"rival":          "ownerReferences: [{apiVersion: b.io/v1, kind: A, name: db, uid: other, controller: true}]",
	"labelled":       "labels: {owner: db}",
	"sealed":         "annotations: {upfront.dev/applied: x}",
	"sealed-now":     "annotations: {upfront.dev/applied: x, upfront.dev/owner-uid: now}",
	"sealed-earlier": "annotations: {upfront.dev/applied: x, upfront.dev/owner-uid: earlier}",
	"applied": "managedFields: [" +
		entry(
			"upfront",
			"Apply",
			`"f:metadata": {"f:labels": {"f:owner": {}}, "f:annotations": {"f:upfront.dev/applied": {}}}`,
		) + "]",
	// What is left of our entry after a create that sent it along.
	"remnant": "managedFields: [" + entry("upfront", "Apply", `"f:rules": {}`) + "]",
}

func marked(words string) string {
	var metadata []string
	for word := range strings.FieldsSeq(words) {
		metadata = append(metadata, marks[word])
	}
	return strings.Join(metadata, ", ")
}

func TestWhatIsAdoptedAndWhatMayBeDeleted(t *testing.T) {
	identified := Child{Identity: map[string]string{"owner": "db"}}
	for _, c := range []struct {
		label     string
		child     Child
		live      string
		ownership Ownership
		owns      bool
	}{
		{live: "namespaced", ownership: Foreign},
		{live: "namespaced controlled", ownership: Ours, owns: true},
		{live: "namespaced controlled sealed applied", ownership: Ours, owns: true},
		{live: "namespaced controlled sealed", ownership: Ours},
		{live: "namespaced referenced", ownership: Foreign},
		{live: "namespaced sealed", ownership: Ours},
		{live: "namespaced applied", ownership: Ours},
		{live: "namespaced stale sealed applied", ownership: Leftover},
		{live: "namespaced rival sealed applied", ownership: Foreign},
		{child: identified, live: "namespaced labelled", ownership: Ours},
		{child: identified, live: "namespaced sealed applied", ownership: Foreign},
		{label: "owner", live: "namespaced labelled sealed-now applied", ownership: Ours},
		{label: "owner", live: "labelled sealed-now applied", ownership: Ours, owns: true},
		{label: "owner", live: "labelled sealed applied", ownership: Ours, owns: true},
		{label: "owner", live: "labelled sealed-earlier applied", ownership: Ours},
		{label: "owner", live: "labelled sealed-now", ownership: Ours},
		{label: "owner", live: "labelled sealed-now remnant", ownership: Ours},
		{label: "owner", live: "labelled remnant", ownership: Ours},
		{label: "owner", live: "sealed applied", ownership: Foreign},
		{label: "owner", live: "referenced", ownership: Ours, owns: true},
		{label: "owner", live: "stale", ownership: Ours},
		{label: "owner", live: "stale labelled sealed-now applied", ownership: Ours, owns: true},
		{label: "owner", live: "rival labelled sealed-now applied", ownership: Foreign},
	} {
		g, owner, live := NewWithT(t), ownerWith(t, c.label), object(t, marked(c.live))
		g.Expect(owner.Ownership(c.child, live)).To(Equal(c.ownership), "%+v", c)
		g.Expect(owner.Owns(live)).To(Equal(c.owns), "%+v", c)
	}
}

func TestOnlyAChildThatLostItsReferenceIsOrphaned(t *testing.T) {
	for live, want := range map[string]bool{
		"namespaced labelled sealed-now applied":            true,
		"namespaced labelled sealed-now applied controlled": false,
		"namespaced labelled sealed-earlier applied":        false,
		"namespaced labelled sealed-now":                    false,
		"labelled sealed-now applied":                       false,
	} {
		NewWithT(t).Expect(ownerWith(t, "owner").Orphaned(object(t, marked(live)))).To(Equal(want), live)
	}
}

func TestAManifestIsMarkedAsItsScopeAllows(t *testing.T) {
	g := NewWithT(t)
	service, err := ownerWith(
		t,
		"",
	).Manifest(scheme.Scheme, Child{Object: parse[corev1.Service](t, "metadata: {namespace: ns, name: a}")})
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(service.Object).NotTo(HaveKey("status"))
	g.Expect(service.GetAnnotations()).To(BeEmpty())
	g.Expect(ownerWith(t, "").Owns(service)).To(BeTrue())

	role, err := ownerWith(
		t,
		"owner",
	).Manifest(scheme.Scheme, Child{Object: parse[rbacv1.ClusterRole](t, "metadata: {name: a, labels: {a: b}}")})
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(role.GetOwnerReferences()).To(BeEmpty())
	g.Expect(role.GetLabels()).To(Equal(map[string]string{"a": "b", "owner": "db"}))
	g.Expect(role.GetAnnotations()).To(Equal(map[string]string{OwnerUIDAnnotation: "now"}))
}
