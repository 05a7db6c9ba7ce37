package servicepackage

import (
	"context"
	"fmt"

	"k8s.io/apiextensions-apiserver/pkg/apihelpers"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/util/validation"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"upfront.dev/upfront/api/kappital/v1alpha1"
	"upfront.dev/upfront/controllers"
)

// observeCRDs reads the payload's CRDs, whoever made them. It reads live, since only
// their metadata is cached. One that is absent comes back with no more than its name.
func observeCRDs(ctx context.Context, cluster *controllers.Cluster, pkg *servicePackage) ([]client.Object, error) {
	// Only a pass that has rendered and applied the payload goes on to judge health.
	if pkg.DeletionTimestamp != nil || installing(pkg.Status.Phase) {
		return nil, nil
	}
	children, err := render(pkg)
	if err != nil {
		return nil, nil //nolint:nilerr // The pass has met the same error, and must get to report it.
	}
	var crds []client.Object
	for _, c := range children {
		if _, isCRD := c.Object.(*apiextensionsv1.CustomResourceDefinition); !isCRD {
			continue
		}
		live := &apiextensionsv1.CustomResourceDefinition{}
		live.Name = c.Object.GetName()
		if len(validation.IsDNS1123Subdomain(live.Name)) > 0 {
			// A stored package that is not admitted may hold a name that cannot even be asked for.
			continue
		}
		if _, err := cluster.Read(ctx, client.ObjectKeyFromObject(live), live); err != nil {
			return nil, err
		}
		crds = append(crds, live)
	}
	return crds, nil
}

// crdHealth is Running only for a CRD that is served under all the names that it asks for.
func crdHealth(crd *apiextensionsv1.CustomResourceDefinition) (phase v1alpha1.Phase, fault string) {
	names := apihelpers.FindCRDCondition(crd, apiextensionsv1.NamesAccepted)
	switch {
	case names != nil && names.Status == apiextensionsv1.ConditionFalse:
		return v1alpha1.PhaseFailed, fmt.Sprintf("the names of CRD %q are not accepted: %s", crd.Name, names.Message)
	case !apihelpers.IsCRDConditionTrue(crd, apiextensionsv1.Established):
		return v1alpha1.PhaseUnknown, fmt.Sprintf("CRD %q is not established", crd.Name)
	case !equality.Semantic.DeepEqual(crd.Spec.Names, crd.Status.AcceptedNames):
		// The conditions still speak of the names that it had before.
		return v1alpha1.PhaseUnknown, fmt.Sprintf("the names of CRD %q are yet to be accepted", crd.Name)
	}
	return v1alpha1.PhaseRunning, ""
}
