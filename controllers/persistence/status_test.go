package persistence

import (
	"testing"

	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"upfront.dev/upfront/api/edge/v1alpha1"
	"upfront.dev/upfront/controllers"
)

func TestInventory(t *testing.T) {
	g := NewWithT(t)
	const mark = "labels: {persistence.edge.ncr.com/retain: 'true'}"
	wanted := parse[appsv1.StatefulSet](t, "metadata: {namespace: shop, name: a, "+mark+"}")
	kept := parse[appsv1.StatefulSet](t, "metadata: {namespace: shop, name: b, "+mark+"}")
	undeleted := parse[appsv1.StatefulSet](t, "metadata: {namespace: shop, name: c}")
	children := []client.Object{wanted, kept, undeleted}
	want := []v1alpha1.InventoryEntry{
		{ID: "shop_a_apps_StatefulSet", Version: "v1"},
		{ID: "shop_c_apps_StatefulSet", Version: "v1"},
	}

	p := &persistence{}
	g.Expect(status(p, controllers.Outcome{State: controllers.Applied, Children: children}).Ready).To(BeTrue())
	g.Expect(p.Status.Inventory.Entries).To(HaveLen(3))
	for _, outcome := range []controllers.Outcome{
		{State: controllers.Failed, Children: children, Unwanted: children[1:]},
		{State: controllers.Stalled, Children: children},
	} {
		g.Expect(status(p, outcome).Ready).To(BeFalse())
		g.Expect(p.Status.Inventory.Entries).To(Equal(want))
	}
}

func TestTheReasonOfAFailedPrune(t *testing.T) {
	for name, want := range map[string]string{
		hashedName("db", "a"): reasonUnableToDeleteSS, hashedName("old", "a"): "PruneFailed",
	} {
		instance := parse[appsv1.StatefulSet](
			t,
			"metadata: {name: "+name+", annotations: {persistence.edge.ncr.com/node: a}}",
		)
		outcome := controllers.Outcome{Reason: controllers.ReasonPruneFailed, Unwanted: []client.Object{instance}}
		NewWithT(t).Expect(reason(selecting(t, "[]"), outcome)).To(Equal(want))
	}
}
