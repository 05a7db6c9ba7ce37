// Package child describes the objects that a resource is rendered into.
// Reconcilers apply them and admission rehearses them, by the same rules.
package child

import (
	"context"
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/intstr"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/apiutil"
)

// FieldManager is upfront's name in server-side apply.
const FieldManager = "upfront"

// Child is one object that a resource needs.
type Child struct {
	// Object is the desired state. Without a namespace it is cluster-scoped.
	Object client.Object
	// Origins maps fields of Object to the author's fields that they come from,
	// such as "spec.template.spec" to "spec.base". The longest match wins; the
	// key "" covers the rest, which otherwise falls to "spec".
	Origins map[string]string
	// Identity holds labels that mark an ownerless object of this name as ours.
	Identity map[string]string
	// Shared children are left as they are when somebody else made them first.
	Shared bool
	// Adapt, if set, returns Object fitted to what cannot change in the live
	// object, such as a selector. Its type must be watched with its status.
	Adapt func(live client.Object) client.Object
	// Instances, if set, marks Object as a sample that a preview renders for
	// want of a cluster. It returns the children that the sample stands for.
	Instances func(ctx context.Context, cluster client.Reader) ([]Instance, error)
}

// Instance is one of the children that a sample stands for. It has the sample's type and namespace.
type Instance struct {
	Name string
	// Invalid, if set, says why no child can have that name.
	Invalid error
	// Render is called only where the name is in use, since there may be thousands of instances.
	Render func() (Child, error)
}

// Owner is the resource that children belong to.
type Owner struct {
	Object client.Object
	Kind   schema.GroupVersionKind
	// Label, if set, carries the owner's name on every child. It finds those
	// that can have no owner reference, which are the cluster-scoped ones.
	Label string
}

// Manifest is the apply request for c.
func (o Owner) Manifest(scheme *runtime.Scheme, c Child) (*unstructured.Unstructured, error) {
	kind, err := apiutil.GVKForObject(c.Object, scheme)
	if err != nil {
		return nil, err
	}
	content, err := runtime.DefaultUnstructuredConverter.ToUnstructured(c.Object)
	if err != nil {
		return nil, fmt.Errorf("encoding %s %q: %w", kind.Kind, c.Object.GetName(), err)
	}
	manifest := &unstructured.Unstructured{Object: content}
	manifest.SetGroupVersionKind(kind)
	delete(content, "status")
	if manifest.GetNamespace() != "" {
		manifest.SetOwnerReferences([]metav1.OwnerReference{*metav1.NewControllerRef(o.Object, o.Kind)})
	}
	if o.Label != "" {
		manifest.SetLabels(Merge(manifest.GetLabels(), map[string]string{o.Label: o.Object.GetName()}))
		if uid := o.Object.GetUID(); uid != "" {
			manifest.SetAnnotations(Merge(manifest.GetAnnotations(), map[string]string{OwnerUIDAnnotation: string(uid)}))
		}
	}
	return manifest, nil
}

// Merge returns the union of labels or annotations, in which later ones win. It is nil if empty.
func Merge(layers ...map[string]string) map[string]string {
	merged := map[string]string{}
	for _, layer := range layers {
		maps.Copy(merged, layer)
	}
	if len(merged) == 0 {
		return nil
	}
	return merged
}

// DropRepeats keeps the last of the variables and pull secrets that share a
// name. Kubernetes lets that one win, but server-side apply rejects the list.
func DropRepeats(pod *corev1.PodSpec) {
	nameOf := func(ref corev1.LocalObjectReference) string { return ref.Name }
	pod.ImagePullSecrets = lastOfEach(pod.ImagePullSecrets, nameOf)
	pod.Containers, pod.InitContainers = slices.Clone(pod.Containers), slices.Clone(pod.InitContainers)
	for _, containers := range [][]corev1.Container{pod.Containers, pod.InitContainers} {
		for i := range containers {
			containers[i].Env = lastOfEach(containers[i].Env, func(v corev1.EnvVar) string { return v.Name })
		}
	}
}

func lastOfEach[T any](items []T, name func(T) string) []T {
	var kept []T
	seen := map[string]bool{}
	for _, item := range slices.Backward(items) {
		if !seen[name(item)] {
			kept = append(kept, item)
			seen[name(item)] = true
		}
	}
	slices.Reverse(kept)
	return kept
}

// ContainerPort returns a TCP port.
func ContainerPort(name string, number int32) corev1.ContainerPort {
	return corev1.ContainerPort{Name: name, Protocol: corev1.ProtocolTCP, ContainerPort: number}
}

// ServicePort returns a TCP port.
func ServicePort(name string, port, target int32) corev1.ServicePort {
	return corev1.ServicePort{Name: name, Protocol: corev1.ProtocolTCP, Port: port, TargetPort: intstr.FromInt32(target)}
}

// Storage is a pod's volumes, and where its main container mounts them.
type Storage struct {
	Volumes []corev1.Volume
	Mounts  []corev1.VolumeMount
}

// Mount adds a volume that has the name of its mount.
func (s *Storage) Mount(mount corev1.VolumeMount, source corev1.VolumeSource) {
	s.Volumes = append(s.Volumes, corev1.Volume{Name: mount.Name, VolumeSource: source})
	s.Mounts = append(s.Mounts, mount)
}

// Ensure returns an optional field, which it sets if it is nil.
func Ensure[T any](field **T) *T {
	if *field == nil {
		*field = new(T)
	}
	return *field
}
