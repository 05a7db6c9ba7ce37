package guards

import (
	"errors"
	"testing"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"upfront.dev/upfront/internal/discovery"
)

func TestAKindWhoseLookupFailsIsUnseenAndNotAbsent(t *testing.T) {
	g, down := NewWithT(t), errors.New("discovery is down")
	set, _ := (&Loader{Settings: settings, Builtins: ownKinds}).Load(t.Context(), []*unstructured.Unstructured{
		stored(t, "absent", "enforce", "Absent", 1, ""), stored(t, "known", "enforce", "Service", 1, ""),
		stored(t, "unknown", "enforce", "ConfigMap", 1, ""),
	}, nil)
	scope, err := set.Scope(func(kind schema.GroupVersionKind) (discovery.Resource, error) {
		switch kind.Kind {
		case "Absent":
			return discovery.Resource{}, nil
		case "Service":
			return discovery.Resource{GroupVersionResource: kind.GroupVersion().WithResource("services")}, down
		}
		return discovery.Resource{}, down
	})
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(scope.Targets).To(ConsistOf(HaveField("Guards", ConsistOf(HaveField("Name", "known")))))
	g.Expect(scope.Unseen).To(ConsistOf(ConsistOf(HaveField("Name", "unknown"))))
}
