package child

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// OwnerUIDAnnotation tells the children of an Owner with a Label from those of an earlier one of its name.
const OwnerUIDAnnotation = "upfront.dev/owner-uid"

// Ownership says whose a live object is.
type Ownership int

const (
	// Foreign objects are never touched.
	Foreign Ownership = iota
	// Ours includes an object that is to be adopted, such as an orphaned or a restored one.
	Ours
	// Leftover objects belong to a deleted owner of the same name, and are about to be collected.
	Leftover
)

// Ownership judges the live object that has the name of c. Together with that
// name, marks that a backup keeps are enough to adopt it.
func (o Owner) Ownership(c Child, live metav1.Object) Ownership {
	predecessor := slices.ContainsFunc(live.GetOwnerReferences(), func(ref metav1.OwnerReference) bool {
		return o.hasNameOf(ref) && !o.hasUIDOf(ref)
	})
	switch {
	case o.hasOtherController(live):
		return Foreign
	case o.IsOwnerOf(live):
		return Ours
	case predecessor && live.GetNamespace() != "":
		return Leftover
	case predecessor, o.marks(c, live):
		// The garbage collector never takes a cluster-scoped object whose owner has a namespace.
		return Ours
	}
	return Foreign
}

func (o Owner) marks(c Child, live metav1.Object) bool {
	switch {
	case o.Label != "":
		return live.GetLabels()[o.Label] == o.Object.GetName()
	case len(c.Identity) > 0:
		return labels.SelectorFromSet(c.Identity).Matches(labels.Set(live.GetLabels()))
	}
	return AppliedByUs(live) || isSealed(live)
}

// Owns reports whether there is proof that live, whatever its name, is this
// owner's child. Only such objects are deleted. Labels, annotations and owner
// references can all be copied, so none of them is proof on a copy.
func (o Owner) Owns(live metav1.Object) bool {
	if o.hasOtherController(live) || IsCopy(live) {
		return false
	}
	return o.IsOwnerOf(live) || (live.GetNamespace() == "" && o.applied(live))
}

// Orphaned reports whether live was applied for this owner, which has a Label, and has since lost its owner reference.
func (o Owner) Orphaned(live metav1.Object) bool {
	return live.GetNamespace() == o.Object.GetNamespace() && !o.IsOwnerOf(live) && o.applied(live)
}

// IsOwnerOf reports whether live has a controller reference to the owner or, given a Label, any owner reference.
func (o Owner) IsOwnerOf(live metav1.Object) bool {
	referenced := slices.ContainsFunc(live.GetOwnerReferences(), o.hasUIDOf)
	return metav1.IsControlledBy(live, o.Object) || (o.Label != "" && referenced)
}

// applied reports whether the API server has recorded that upfront itself put the owner's label on live.
func (o Owner) applied(live metav1.Object) bool {
	// Earlier releases did not record the UID.
	if uid, recorded := live.GetAnnotations()[OwnerUIDAnnotation]; recorded && uid != string(o.Object.GetUID()) {
		return false
	}
	labelled := o.Label != "" && live.GetLabels()[o.Label] == o.Object.GetName()
	return labelled && Holds(live, "metadata", "labels", o.Label)
}

// hasOtherController reports whether live's controller is neither this owner nor an earlier one of its name.
func (o Owner) hasOtherController(live metav1.Object) bool {
	controller := metav1.GetControllerOfNoCopy(live)
	return controller != nil && !o.hasUIDOf(*controller) && !o.hasNameOf(*controller)
}

func (o Owner) hasUIDOf(ref metav1.OwnerReference) bool { return ref.UID == o.Object.GetUID() }

func (o Owner) hasNameOf(ref metav1.OwnerReference) bool {
	kind := schema.FromAPIVersionAndKind(ref.APIVersion, ref.Kind).GroupKind()
	return ref.Name == o.Object.GetName() && kind == o.Kind.GroupKind()
}

// IsCopy reports whether live was made from a child, by hand or from a backup, and not applied since.
// Whoever creates an object becomes the manager of its fields, even if the request names other managers.
func IsCopy(live metav1.Object) bool {
	return isSealed(live) && !Holds(live, "metadata", "annotations", DigestAnnotation)
}
