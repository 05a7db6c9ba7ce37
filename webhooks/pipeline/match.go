package pipeline

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	admissionv1 "k8s.io/api/admission/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"upfront.dev/upfront/api/upfront/v1alpha1"
	"upfront.dev/upfront/internal/fieldpath"
	"upfront.dev/upfront/internal/finding"
	"upfront.dev/upfront/internal/glob"
	"upfront.dev/upfront/internal/owners"
	"upfront.dev/upfront/internal/sample"
	"upfront.dev/upfront/policies/contract"
	"upfront.dev/upfront/webhooks/facts"
)

// Match selects the objects that a guard judges. What is nil or empty selects all.
type Match struct {
	Kind schema.GroupVersionKind
	// Namespaces selects by the labels of the object's namespace, among them its name.
	Namespaces labels.Selector
	// These three are patterns.
	InNamespaces, NotInNamespaces, Names []string
	Objects                              labels.Selector
	// Fields has those of which an object must have one.
	Fields []fieldpath.Pattern
	// Beside has lists, of which one must have some object in the namespace. It only saves time, where that is known.
	Beside []contract.ObjectsNeed
	// Namespaced says whether the objects have a namespace.
	Namespaced *bool
	// Operations are CREATE and UPDATE if there are none.
	Operations []admissionv1.Operation
	// SkipDependents leaves out the Pods, ReplicaSets and Jobs that a workload has made of its template.
	SkipDependents bool
	// SpecOnly leaves out an update that leaves the spec as it is, for rules that read nothing else.
	SpecOnly bool
	// ReadsStatus has a stored object judged again when only its status changes.
	ReadsStatus bool
	// PodTemplate says that Names and Objects are for the pod that Hooks.Prepare makes of the object.
	PodTemplate bool
	// AdmissionOnly leaves out the objects that nobody is submitting.
	AdmissionOnly bool
	// AtAdmission and InAudit, if set, narrow it for writes and for audits.
	AtAdmission, InAudit *Match
}

// applied returns the match for an audit, or else for a write.
func (m *Match) applied(audited bool) *Match {
	if audited {
		return cmp.Or(m.InAudit, m)
	}
	return cmp.Or(m.AtAdmission, m)
}

// Skips reports whether what has made an object rules it out.
func (m *Match) Skips(maker owners.Maker) bool { return m.SkipDependents && maker == owners.Workload }

// Judges reports whether an operation is matched.
func (m *Match) Judges(operation admissionv1.Operation) bool {
	return slices.Contains(m.Operations, operation) || (len(m.Operations) == 0 && operation != admissionv1.Delete)
}

// Excludes reports whether a namespace's name alone rules its objects out.
func (m *Match) Excludes(namespace string) bool {
	excluded, _ := m.byName(namespace)
	return excluded
}

func (m *Match) byName(namespace string) (excluded, dependsOnLabels bool) {
	if namespace == "" {
		return false, false
	}
	if (len(m.InNamespaces) > 0 && !glob.Any(m.InNamespaces, namespace)) || glob.Any(m.NotInNamespaces, namespace) {
		return true, false
	}
	if m.Namespaces == nil {
		return false, false
	}
	requirements, _ := m.Namespaces.Requirements()
	for _, r := range requirements {
		if r.Key() != corev1.LabelMetadataName {
			dependsOnLabels = true
		} else if !r.Matches(nameLabel(namespace)) {
			return true, false
		}
	}
	return false, dependsOnLabels
}

// nameLabel is the labels of a namespace, as far as its name tells them. Unlike a map it costs next to nothing.
type nameLabel string

func (n nameLabel) Lookup(key string) (string, bool) { return n.Get(key), n.Has(key) }
func (nameLabel) Has(key string) bool                { return key == corev1.LabelMetadataName }
func (n nameLabel) Get(string) string                { return string(n) }

// ObjectMismatch says why an object's own name, labels or fields rule it out, or is "". Old may be nil.
func (m *Match) ObjectMismatch(object, old *unstructured.Unstructured) string {
	selects := func(o *unstructured.Unstructured) bool {
		return o != nil && m.Objects.Matches(labels.Set(o.GetLabels()))
	}
	has := func(field fieldpath.Pattern) bool { return len(field.Find(object.Object)) > 0 }
	switch {
	case m.Namespaced != nil && *m.Namespaced != (object.GetNamespace() != ""):
		return "its scope is not matched"
	case len(m.Names) > 0 && !glob.Any(m.Names, cmp.Or(object.GetName(), sample.Name(object.GetGenerateName()))):
		return "its name is not among the names"
	case m.Objects != nil && !selects(object) && !selects(old):
		return "its labels do not fit the objectSelector"
	case len(m.Fields) > 0 && !slices.ContainsFunc(m.Fields, has):
		return "it has none of the fields that are judged"
	}
	return ""
}

// namespace is the one by which an object is matched: its own, or itself. Other cluster-scoped objects have "".
type namespace struct {
	name   string
	labels labels.Set
	// complete is false if only its name is known.
	complete bool
}

// namespaceOf reads the labels only if some guard depends on them.
func namespaceOf(ctx context.Context, source facts.Source, request *Request) (namespace, error) {
	object := request.Object
	n := namespace{name: object.GetNamespace()}
	needsLabels := func(guard *Guard) bool { return n.decidesFor(guard.Match.applied(request.Audited)) }
	if object.GroupVersionKind() == contract.NamespaceKind {
		n = namespace{name: object.GetName(), labels: object.GetLabels(), complete: true}
	} else if slices.ContainsFunc(request.Guards, needsLabels) {
		need := contract.ObjectNeed(contract.NamespaceKind, "", n.name)
		found, err := source.Objects(ctx, need)
		if err != nil {
			return n, fmt.Errorf("checking %v: %w", need, err)
		}
		n.complete = found != nil
		if n.complete && len(found.Items) == 1 {
			n.labels = (&unstructured.Unstructured{Object: found.Items[0]}).GetLabels()
		}
	}
	n.labels = labels.Merge(n.labels, labels.Set{corev1.LabelMetadataName: n.name})
	return n, nil
}

// decidesFor reports whether it takes the namespace's labels to tell whether m matches.
func (n namespace) decidesFor(m *Match) bool {
	_, dependsOnLabels := m.byName(n.name)
	return dependsOnLabels
}

// standsAlone is false for an object with IgnoreAnnotation, since any guard may be the one that inspects that.
func (m *Match) standsAlone(ctx context.Context, request *Request) bool {
	mayHaveSome := func(list contract.ObjectsNeed) bool {
		list.Namespace = request.Object.GetNamespace()
		return !request.HasNone(ctx, list)
	}
	return len(m.Beside) > 0 && request.HasNone != nil && !slices.ContainsFunc(m.Beside, mayHaveSome) &&
		len(Ignored(request.Object)) == 0
}

// mismatch says why guard does not judge the request, or is "".
func mismatch(ctx context.Context, guard *Guard, request *Request, in namespace) string {
	m := guard.Match.applied(request.Audited)
	switch {
	case !m.Judges(request.Operation()):
		return "it does not judge " + string(request.Operation())
	case m.Excludes(in.name):
		return "its namespace is not matched"
	case in.complete && in.decidesFor(m) && !m.Namespaces.Matches(in.labels):
		return "its namespace's labels do not fit the namespaceSelector"
	case m.SkipDependents && m.Skips(owners.MakerOf(request.Object)):
		return "it only repeats its owner's template"
	case m.standsAlone(ctx, request):
		return "there is nothing that it would be compared with"
	case guard.Match.PodTemplate:
		// The rest is for the pod.
		return ""
	default:
		return m.ObjectMismatch(request.Object, request.OldObject)
	}
}

// matching returns the request's guards that select it, as the API server does
// for webhooks. Those for which that cannot be known get a warning.
func matching(ctx context.Context, source facts.Source, request *Request) ([]*Guard, finding.List, error) {
	in, err := namespaceOf(ctx, source, request)
	if err != nil {
		return nil, nil, err
	}
	var unknown finding.List
	selected := make([]*Guard, 0, len(request.Guards))
	for _, guard := range request.Guards {
		if why := mismatch(ctx, guard, request, in); why != "" {
			request.Trace.Note(guard, "not matched: "+why)
		} else if !in.complete && in.decidesFor(guard.Match.applied(request.Audited)) {
			what := fmt.Sprintf("Policy %q, which depends on the labels of Namespace %q", guard.Name, in.name)
			f := finding.NeedsCluster(fieldpath.New("metadata", "namespace"), what)
			f.Subject = finding.Subject{Kind: "Namespace", Name: in.name}
			unknown = append(unknown, f)
		} else {
			selected = append(selected, guard.in(in.labels))
		}
	}
	return selected, unknown, nil
}

// in returns the guard with the action that it has in a namespace with these labels.
func (g *Guard) in(namespace labels.Set) *Guard {
	mode := v1alpha1.Mode(namespace[g.Mode.Label])
	if (mode != v1alpha1.ModeEnforce && mode != v1alpha1.ModeWarn) || ActionOf(mode) == g.Mode.Action {
		return g
	}
	local := *g
	local.Mode.Action = ActionOf(mode)
	return &local
}
