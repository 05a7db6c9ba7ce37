package owners

import (
	"testing"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

func TestOnlyTheControllerTellsWhatMadeAnObject(t *testing.T) {
	type references = []metav1.OwnerReference
	controller := func(apiVersion, kind string) metav1.OwnerReference {
		return metav1.OwnerReference{APIVersion: apiVersion, Kind: kind, Controller: new(true)}
	}
	plainOwner := metav1.OwnerReference{APIVersion: "apps/v1", Kind: "ReplicaSet"}
	for name, test := range map[string]struct {
		owners references
		want   Maker
	}{
		"no owner":                {nil, Author},
		"no controller":           {references{plainOwner}, Author},
		"a ReplicaSet":            {references{controller("apps/v1", "ReplicaSet")}, Workload},
		"a CronJob":               {references{controller("batch/v1", "CronJob")}, Workload},
		"a group of a like name":  {references{controller("apps.kruise.io/v1beta1", "StatefulSet")}, Operator},
		"an operator and another": {references{plainOwner, controller("example.com/v1", "Widget")}, Operator},
	} {
		NewWithT(t).Expect(MakerOf(&metav1.ObjectMeta{OwnerReferences: test.owners})).To(Equal(test.want), name)
	}
}
