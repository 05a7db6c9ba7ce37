package offline

import (
	"context"
	"errors"
	"slices"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	clientscheme "k8s.io/client-go/kubernetes/scheme"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/apiutil"

	"upfront.dev/upfront/internal/apiserver"
	"upfront.dev/upfront/internal/fieldpath"
	"upfront.dev/upfront/internal/finding"
	"upfront.dev/upfront/policies/contract"
	"upfront.dev/upfront/webhooks/rehearsal"
	"upfront.dev/upfront/webhooks/workloads"
)

// dryRunner is the rehearsal.Client of a cluster that has what the files tell of. It knows no stored child.
type dryRunner struct{ view *view }

func (d dryRunner) Scheme() *runtime.Scheme { return d.view.Scheme() }

func (d dryRunner) GroupVersionKindFor(object runtime.Object) (schema.GroupVersionKind, error) {
	kind, err := apiutil.GVKForObject(object, clientscheme.Scheme)
	if err != nil && d.view.Scheme != nil {
		return apiutil.GVKForObject(object, d.Scheme())
	}
	return kind, err
}

// everywhere are the objects that pods name and that every cluster has.
var everywhere = map[string][]string{
	"ServiceAccount": {"default"},
	"PriorityClass":  {"system-cluster-critical", "system-node-critical"},
}

// Get finds what a pod names, unless it is known to be absent.
func (d dryRunner) Get(ctx context.Context, key client.ObjectKey, object client.Object, as ...client.GetOption) error {
	kind := object.GetObjectKind().GroupVersionKind()
	notFound := apierrors.NewNotFound(schema.GroupResource{Group: kind.Group, Resource: kind.Kind}, key.Name)
	if !slices.Contains(as, client.GetOption(rehearsal.AsReference{})) {
		return notFound
	} else if slices.Contains(everywhere[kind.Kind], key.Name) {
		return nil
	}
	found, err := d.read(ctx, kind, key)
	if err == nil && found != nil && len(found.Items) == 0 {
		return notFound
	}
	return err
}

func (dryRunner) List(context.Context, client.ObjectList, ...client.ListOption) error { return nil }

func (d dryRunner) Update(ctx context.Context, object client.Object, _ ...client.UpdateOption) error {
	return d.Create(ctx, object)
}

// Patch takes the patch for a whole object, as server-side apply does.
func (d dryRunner) Patch(ctx context.Context, object client.Object, patch client.Patch, _ ...client.PatchOption) error {
	data, err := patch.Data(object)
	if err != nil {
		return err
	}
	applied := &unstructured.Unstructured{}
	if err := applied.UnmarshalJSON(data); err != nil {
		return err
	}
	return d.Create(ctx, applied)
}

func (d dryRunner) Create(ctx context.Context, object client.Object, _ ...client.CreateOption) error {
	gvk, err := d.GroupVersionKindFor(object)
	if err != nil {
		return err
	}
	kind, _ := d.view.Release.Lookup(gvk)
	if kind == nil {
		return nil
	}
	if pod, isPod := object.(*corev1.Pod); isPod {
		lacks, err := rehearsal.LacksReference(ctx, d, pod)
		if err != nil {
			return err
		} else if lacks {
			return apierrors.NewForbidden(corev1.Resource("pods"), pod.Name, errors.New("it names an absent object"))
		}
	}
	request := apiserver.DryRun{Object: object, SkipValidation: d.view.isInvalid}
	if kind.IsAdmitted() {
		request.Namespace, err = d.namespace(ctx, object.GetNamespace())
	}
	if err != nil {
		return err
	}
	warnings, err := kind.DryRun(ctx, request)
	d.view.mu.Lock()
	defer d.view.mu.Unlock()
	d.view.warnings = append(d.view.warnings, warnings...)
	return err
}

// read returns nil for what neither the files nor the user's rights can tell.
func (d dryRunner) read(
	ctx context.Context, kind schema.GroupVersionKind, key client.ObjectKey,
) (unknown *contract.Objects, _ error) {
	need := contract.ObjectNeed(kind, key.Namespace, key.Name)
	need.Reference = true
	found, err := d.view.Objects(ctx, need)
	if apierrors.IsForbidden(err) {
		return unknown, nil
	}
	return found, err
}

func (d dryRunner) namespace(ctx context.Context, name string) (n apiserver.Namespace, _ error) {
	namespaces, namespaceErr := readAll[corev1.Namespace](ctx, d, "Namespace", client.ObjectKey{Name: name})
	for _, namespace := range namespaces {
		n.Labels = namespace.Labels
	}
	isUnsound := func(e *entry) bool { return !e.isSound() }
	if slices.ContainsFunc(d.view.collection(corev1.SchemeGroupVersion.WithKind("LimitRange"), name).entries, isUnsound) {
		// Its defaults, which a quota may need, are not known.
		return n, namespaceErr
	}
	var rangeErr, quotaErr error
	n.LimitRanges, rangeErr = readAll[corev1.LimitRange](ctx, d, "LimitRange", client.ObjectKey{Namespace: name})
	n.Quotas, quotaErr = readAll[corev1.ResourceQuota](ctx, d, "ResourceQuota", client.ObjectKey{Namespace: name})
	return n, errors.Join(namespaceErr, rangeErr, quotaErr)
}

// readAll reads objects of the core group. Where files hold variants of one, it takes that nearest to the subject.
func readAll[T any](ctx context.Context, d dryRunner, kind string, key client.ObjectKey) (typed []T, _ error) {
	gvk := corev1.SchemeGroupVersion.WithKind(kind)
	found, err := d.read(ctx, gvk, key)
	if found == nil {
		return nil, err
	}
	collection := d.view.collection(gvk, key.Namespace)
	for _, item := range found.Items {
		name := (&unstructured.Unstructured{Object: item}).GetName()
		if nearest := d.view.named(collection, name, anywhere); nearest != nil {
			item = nearest.stored()
		}
		typed = appendTyped(typed, item)
	}
	return typed, nil
}

// podWarnings returns what Pod Security has warned of in the subject's dry-runs.
func (v *view) podWarnings() (findings finding.List) {
	path := fieldpath.New("spec")
	if workload, isWorkload := workloads.Lookup(v.subject.object.GroupVersionKind()); isWorkload {
		path = workload.Template
	}
	for _, text := range v.warnings {
		findings = append(findings, finding.NewWarning(finding.RuleServerWarning, path, text, "change these settings"))
	}
	return findings
}
