package contract

import (
	"fmt"
	"path"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"upfront.dev/upfront/internal/fieldpath"
)

// Field is the one that calls for the fact.
func (n Need) Field() fieldpath.Path {
	if len(n.Path) == 0 {
		return fieldpath.New("spec")
	}
	return n.Path
}

// IsQuiet reports whether a fact that stays unknown is passed over in silence.
func (n Need) IsQuiet() bool { return n.Quiet }

// GroupVersionKind is the kind that the need names.
func (n KindNeed) GroupVersionKind() schema.GroupVersionKind {
	return schema.FromAPIVersionAndKind(n.APIVersion, n.Kind)
}

// NeedOf returns the need that names a kind.
func NeedOf(kind schema.GroupVersionKind) (need KindNeed) {
	need.APIVersion, need.Kind = kind.ToAPIVersionAndKind()
	return need
}

// ObjectNeed returns the need for one object or, without a name, for all of a namespace.
func ObjectNeed(kind schema.GroupVersionKind, namespace, name string) ObjectsNeed {
	return ObjectsNeed{KindNeed: NeedOf(kind), Namespace: namespace, Name: name}
}

func (n KindNeed) String() string { return fmt.Sprintf("whether %s is served", n.Kind) }

func (n SecretNeed) String() string { return fmt.Sprintf("Secret %q", n.Name) }

func (n ConfigMapNeed) String() string { return fmt.Sprintf("ConfigMap %q", n.Name) }

func (n ObjectsNeed) String() string {
	if n.Name == "" && n.Namespace == "*" {
		return fmt.Sprintf("the cluster's %s objects", n.Kind)
	} else if n.Name == "" {
		return fmt.Sprintf("the %s objects of the namespace", n.Kind)
	}
	return fmt.Sprintf("%s %q", n.Kind, n.Name)
}

func (n AccessNeed) String() string {
	resource := schema.GroupResource{Group: n.Group, Resource: n.Resource}.String()
	target := path.Join(n.URL, resource, n.Subresource) + " " + n.Name
	return fmt.Sprintf("whether the requester may %s %s", n.Verb, strings.TrimSpace(target))
}
