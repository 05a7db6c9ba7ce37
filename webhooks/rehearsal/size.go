package rehearsal

import (
	"encoding/json"
	"fmt"
	"reflect"
	"sync"

	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/managedfields"
	"k8s.io/client-go/applyconfigurations"
	"k8s.io/client-go/kubernetes/scheme"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/structured-merge-diff/v6/typed"

	"upfront.dev/upfront/internal/child"
	"upfront.dev/upfront/internal/fieldpath"
	"upfront.dev/upfront/internal/finding"
	"upfront.dev/upfront/internal/stamp"
)

const (
	// MaxStoredBytes bounds a resource and each of its children. It is etcd's default limit of 1.5 MiB,
	// which a dry-run never meets, less 32 KiB for finalizers, owners, defaults and the status.
	MaxStoredBytes = (1536 - 32) << 10

	// measuredFrom spares small children the measuring. No encoding or record of fields is 16 times their size.
	measuredFrom = MaxStoredBytes / 16
)

// CheckResourceSize refuses a resource that would leave no room for its finalizer and status,
// unless it is no larger than stored, which is nil for a new one. It needs no cluster.
func CheckResourceSize(resource, stored map[string]any) (finding.List, error) {
	size, err := resourceSize(resource)
	if err != nil || size <= MaxStoredBytes {
		return nil, err
	}
	if was, err := resourceSize(stored); err != nil || size <= was {
		return nil, err
	}
	return finding.List{tooLarge(fieldpath.New("spec"), "the object", size)}, nil
}

// resourceSize counts what the author controls, and so not the annotations with which upfront admits a stored
// resource. Nor does it count managed fields, which the API server drops from a resource that is too large with them.
func resourceSize(resource map[string]any) (int, error) {
	object := unstructured.Unstructured{Object: resource}
	annotations := object.GetAnnotations()
	delete(annotations, stamp.Annotation)
	delete(annotations, stamp.ResubmitAnnotation)
	return jsonSize([]any{object.GetLabels(), child.Merge(annotations), resource["spec"]})
}

// CheckChildSizes refuses each child that etcd would not store, unless it has not grown. It needs no cluster.
func CheckChildSizes(plan Plan) (finding.List, error) {
	var findings finding.List
	for _, c := range plan.After {
		size, err := childSize(c.Object)
		if err != nil {
			return nil, err
		}
		if size <= MaxStoredBytes {
			continue
		}
		was, err := childSize(plan.before(c).Object)
		if err != nil {
			return nil, err
		}
		if size > was {
			label := fmt.Sprintf("%s %q", reflect.TypeOf(c.Object).Elem().Name(), c.Object.GetName())
			findings = append(findings, tooLarge(plan.origin(c, nil), label, size))
		}
	}
	return findings, nil
}

// childSize is the size in etcd of a child, which may be nil. For one far below the limit it is only a lower bound.
func childSize(object client.Object) (int, error) {
	if object == nil {
		return 0, nil
	}
	message, isProtobuf := object.(interface{ Size() int })
	if isProtobuf && message.Size() < measuredFrom {
		return message.Size(), nil
	}
	kinds, _, err := scheme.Scheme.ObjectKinds(object)
	if !isProtobuf || err != nil {
		// CRDs and custom resources are stored as JSON. Their long lists are atomic, and so take few managed fields.
		return jsonSize(object)
	}
	fields, err := managedFieldsSize(object, kinds[0])
	if err != nil {
		return 0, err
	}
	// These workloads' templates are also stored as JSON, in a ControllerRevision.
	var revision int
	switch workload := object.(type) {
	case *appsv1.StatefulSet:
		revision, err = jsonSize(workload.Spec.Template)
	case *appsv1.DaemonSet:
		revision, err = jsonSize(workload.Spec.Template)
	}
	return max(message.Size()+fields, revision), err
}

// typeConverter knows the keys of Kubernetes' lists. Reading its schema is put off until a large child comes.
var typeConverter = sync.OnceValue(func() managedfields.TypeConverter {
	return applyconfigurations.NewTypeConverter(scheme.Scheme)
})

// managedFieldsSize measures the record that server-side apply keeps of object's fields. An apply never drops it.
func managedFieldsSize(object client.Object, kind schema.GroupVersionKind) (int, error) {
	content, err := runtime.DefaultUnstructuredConverter.ToUnstructured(object)
	if err != nil {
		return 0, err
	}
	manifest := &unstructured.Unstructured{Object: content}
	manifest.SetGroupVersionKind(kind)
	value, err := typeConverter().ObjectToTyped(manifest, typed.AllowDuplicates)
	if err != nil {
		return 0, nil //nolint:nilerr // The dry-run meets the same fault, and names its field.
	}
	fields, err := value.ToFieldSet()
	if err != nil {
		return 0, err
	}
	text, err := fields.ToJSON()
	return len(text), err
}

func jsonSize(value any) (int, error) {
	text, err := json.Marshal(value)
	return len(text), err
}

func tooLarge(path fieldpath.Path, label string, size int) finding.Finding {
	return finding.Finding{
		Rule: finding.RuleDocumentLimit, Severity: finding.Error, Path: path,
		Message: fmt.Sprintf("%s would take %d bytes in etcd, and the limit is %d", label, size, MaxStoredBytes),
		Hint:    "make it smaller, as by moving long values into ConfigMaps",
	}
}
