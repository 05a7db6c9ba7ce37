package gitops

import (
	"testing"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

type marks = map[string]string

func TestOwners(t *testing.T) {
	for name, c := range map[string]struct {
		labels, annotations marks
		want                []Owner
	}{
		"none": {},
		"a chart of Flux's, whose instance names no Application": {
			labels: marks{"helm.toolkit.fluxcd.io/name": "a", "helm.toolkit.fluxcd.io/namespace": "b", instance: "c"},
			want:   []Owner{{HelmRelease, "b", "a"}},
		},
		"tracked": {
			labels: marks{instance: "c"}, annotations: marks{argoTrackingID: "a:apps/Deployment:shop/web"},
			want: []Owner{{Application, "", "a"}},
		},
		"tracked from another namespace": {
			annotations: marks{argoTrackingID: "b_a:apps/Deployment:shop/web"}, want: []Owner{{Application, "b", "a"}},
		},
		"only labelled":        {labels: marks{instance: "a"}, want: []Owner{{Application, ArgoNamespace, "a"}}},
		"a plain Helm release": {labels: marks{instance: "a"}, annotations: marks{helmRelease: "a"}},
	} {
		object := &metav1.ObjectMeta{Labels: c.labels, Annotations: c.annotations}
		NewWithT(t).Expect(Owners(object)).To(Equal(c.want), name)
	}
}
