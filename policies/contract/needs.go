// Package contract has what a policy and upfront tell each other: its needs, and the facts that answer them.
package contract

import (
	"encoding/json"
	"fmt"
	"path"
	"slices"
	"strings"

	authorizationv1 "k8s.io/api/authorization/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"upfront.dev/upfront/internal/fieldpath"
	"upfront.dev/upfront/internal/language"
)

// Needs is a policy's needs document. Each fact comes back under its need's name.
type Needs struct {
	Documents  map[string]DocumentNeed  `json:"documents"`
	Secrets    map[string]SecretNeed    `json:"secrets"`
	ConfigMaps map[string]ConfigMapNeed `json:"configmaps"`
	Objects    map[string]ObjectsNeed   `json:"objects"`
	Kinds      map[string]KindNeed      `json:"kinds"`
	Access     map[string]AccessNeed    `json:"access"`
}

// IsEmpty reports whether nothing is asked for.
func (n Needs) IsEmpty() bool {
	return len(n.Documents)+len(n.Secrets)+len(n.ConfigMaps)+len(n.Objects)+len(n.Kinds)+len(n.Access) == 0
}

// Need is what all needs share.
type Need struct {
	// Path is the field that calls for the fact. It is named if the fact stays unknown.
	Path fieldpath.Path `json:"path"`
	// Quiet leaves out the warning for a fact that stays unknown.
	Quiet bool `json:"quiet"`
}

// DocumentNeed asks for the document at Path to be parsed.
type DocumentNeed struct {
	Need

	Format language.Format `json:"format"`
	// Dialect is one of the language's, and Version another name for it.
	Dialect string `json:"dialect"`
	Version string `json:"version"`
	Base64  bool   `json:"base64"`
	// Schema, written as in a CRD, asks for the keys that do not fit it.
	Schema json.RawMessage `json:"schema"`
	// Text is parsed instead of the field, as for a document inside another.
	Text *string `json:"text"`
	// Keys asks for the list of all keys, with their types and positions.
	Keys bool `json:"keys"`
	// SyntaxOnly asks only whether the text is of its format. Past a limit, the fact is unknown.
	SyntaxOnly bool `json:"syntax_only"`
}

// SecretNeed asks for a Secret's key names.
type SecretNeed struct {
	Need

	// Namespace is the object's if empty.
	Namespace string `json:"namespace"`
	Name      string `json:"name"`
	// Keys are those that will be read. If one is absent, as if the object is, its writers are looked for.
	Keys []string `json:"keys"`
	// WriterKinds also asks, of an absent object, which kinds of writers the cluster serves.
	WriterKinds bool `json:"writer_kinds"`
}

// ConfigMapNeed asks for a ConfigMap's key names.
type ConfigMapNeed SecretNeed

// KindNeed asks whether a kind is served.
type KindNeed struct {
	Need

	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
	// Reference takes whichever version is served, and offline the objects wherever they stand among the inputs.
	Reference bool `json:"reference"`
}

// ObjectsNeed asks for one object or, without Name, for all of a kind in a namespace.
type ObjectsNeed struct {
	KindNeed
	Selection

	// Namespace is the object's if empty. Cluster-scoped kinds ignore it.
	Namespace string `json:"namespace"`
	Name      string `json:"name"`
	// Fields keeps only those of a list's objects, and their names. Unless it is Live, a watch answers, and may lag.
	Fields []fieldpath.Pattern `json:"fields"`
	// Live asks the API server even where a cache would do, for objects that tend to come a moment earlier.
	Live bool `json:"live"`
	// UnlessMade leaves an empty list of Pods or Services unknown offline, if something among the files may make some.
	UnlessMade bool `json:"unless_made"`
	// Fit has a list of Nodes summed up for a pod.
	Fit *FitNeed `json:"fit"`
	// ForWriters says that a failed read must come back as an error, since an unknown list shows no writer.
	ForWriters bool `json:"-"`
	// FromWatchCache lets the API server answer a list from its own cache, which may be behind etcd.
	FromWatchCache bool `json:"-"`
	// Unfollowed says that a change of the objects is no reason to judge again.
	Unfollowed bool `json:"-"`
	// ManagedFields keeps those of the objects. No cache heeds it.
	ManagedFields bool `json:"-"`
	// ListSelector is a label selector, by which a source may narrow a list.
	ListSelector string `json:"-"`
}

// AccessNeed asks whether the requester may do something.
type AccessNeed struct {
	Need

	Verb        string `json:"verb"`
	Group       string `json:"group"`
	Resource    string `json:"resource"`
	Subresource string `json:"subresource"`
	Name        string `json:"name"`
	// Namespace is all namespaces if empty.
	Namespace string `json:"namespace"`
	// URL is a non-resource URL, asked instead of a resource.
	URL string `json:"url"`
}

// Attributes is the need as an access review asks it. One of the two is nil.
func (n AccessNeed) Attributes() (*authorizationv1.ResourceAttributes, *authorizationv1.NonResourceAttributes) {
	if n.URL != "" {
		return nil, &authorizationv1.NonResourceAttributes{Verb: n.Verb, Path: n.URL}
	}
	return &authorizationv1.ResourceAttributes{
		Verb: n.Verb, Group: n.Group, Resource: n.Resource, Subresource: n.Subresource,
		Namespace: n.Namespace, Name: n.Name,
	}, nil
}

var identity = []fieldpath.Pattern{{"metadata", "name"}, {"metadata", "namespace"}}

// Project returns as much of an object as the need asks for.
func (n ObjectsNeed) Project(object map[string]any) map[string]any {
	if n.Fields == nil {
		return object
	}
	return fieldpath.Project(object, slices.Concat(identity, n.Fields))
}

// WithSelectedField returns the need with the field that its selection reads among its Fields, if it has some.
func (n ObjectsNeed) WithSelectedField() ObjectsNeed {
	if n.Fields != nil && n.Narrows() {
		n.Fields = append(slices.Clip(n.Fields), n.ComparedPath())
	}
	return n
}

// IsWatched reports whether a watch of some fields answers the need.
func (n ObjectsNeed) IsWatched() bool { return n.Fields != nil && !n.Live }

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
