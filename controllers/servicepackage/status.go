package servicepackage

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/apiextensions-apiserver/pkg/apihelpers"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"upfront.dev/upfront/api/kappital/v1alpha1"
	"upfront.dev/upfront/controllers"
	"upfront.dev/upfront/internal/discovery"
)

const upgradeReason = "Upgrade the operator"

func status(pkg *servicePackage, outcome controllers.Outcome) controllers.Readiness {
	phase, reason := nextPhase(pkg, outcome)
	if phase == v1alpha1.PhaseUpgrading {
		reason = upgradeReason
	}
	if phase != pkg.Status.Phase || reason != pkg.Status.Reason {
		pkg.Status.Phase, pkg.Status.Reason = phase, reason
		pkg.Status.LastScheduleTime = new(metav1.Now())
	}
	done := phase == v1alpha1.PhaseSucceeded || phase == v1alpha1.PhaseDeleted
	if done || outcome.Reason == string(v1alpha1.PhasePending) {
		pkg.Status.CurrentVersion = pkg.Spec.Version
	}
	daemonSets := controllers.OfType[*appsv1.DaemonSet](outcome.Children)
	if phase == v1alpha1.PhaseRunning && slices.ContainsFunc(daemonSets, uncounted) {
		return controllers.Readiness{Reason: string(phase), Message: "a DaemonSet has yet to count its nodes"}
	}
	return controllers.Readiness{
		Ready:  phase == v1alpha1.PhaseRunning || phase == v1alpha1.PhaseDeleted,
		Reason: string(phase), Message: cmp.Or(messages[phase], reason),
	}
}

// uncounted DaemonSets want no pod only because their controller has not seen them.
func uncounted(set *appsv1.DaemonSet) bool { return set.Status.ObservedGeneration == 0 }

func nextPhase(pkg *servicePackage, outcome controllers.Outcome) (phase v1alpha1.Phase, reason string) {
	if announced, due := announcement(pkg); due && outcome.Reason == string(announced) {
		return announced, ""
	}
	if outcome.Err != nil {
		reason = outcome.Err.Error()
	}
	was := pkg.Status.Phase
	switch {
	case outcome.Deleting, uninstalled(pkg) && (outcome.Err != nil || slices.ContainsFunc(outcome.Children, removable)):
		return v1alpha1.PhaseDeleting, reason
	case uninstalled(pkg):
		return v1alpha1.PhaseDeleted, ""
	case outcome.State == controllers.Waiting && installing(was):
		return was, ""
	case outcome.Err != nil:
		return v1alpha1.PhaseFailed, reason
	case installing(was), pkg.Spec.Version != pkg.Status.CurrentVersion:
		return v1alpha1.PhaseSucceeded, ""
	}
	return health(slices.Concat(outcome.Observed, outcome.Children))
}

func removable(child client.Object) bool {
	return child.GetObjectKind().GroupVersionKind() != discovery.CRDKind
}

// health judges the CRDs and children of a pass that has applied them all, so none is missing. The worst phase wins.
func health(objects []client.Object) (phase v1alpha1.Phase, reason string) {
	phase = v1alpha1.PhaseRunning
	var faults []string
	for _, object := range objects {
		own, fault := healthOf(object)
		if own == v1alpha1.PhaseRunning {
			continue
		}
		faults = append(faults, fault)
		if phase != v1alpha1.PhaseFailed {
			phase = own
		}
	}
	return phase, strings.Join(faults, "; ")
}

func healthOf(object client.Object) (phase v1alpha1.Phase, fault string) {
	if crd, isCRD := object.(*apiextensionsv1.CustomResourceDefinition); isCRD {
		return crdHealth(crd)
	}
	kind, ready, wanted := replicas(object)
	// One that is being deleted has been pruned.
	if ready >= wanted || object.GetDeletionTimestamp() != nil {
		return v1alpha1.PhaseRunning, ""
	}
	fault = fmt.Sprintf("%s %q has %d of %d pods ready", kind, object.GetName(), ready, wanted)
	if ready > 0 {
		return v1alpha1.PhaseFailed, fault
	}
	return v1alpha1.PhaseUnknown, fault
}

func replicas(child client.Object) (kind string, ready, wanted int32) {
	switch w := child.(type) {
	case *appsv1.Deployment:
		return "Deployment", w.Status.AvailableReplicas, ptr.Deref(w.Spec.Replicas, 1)
	case *appsv1.DaemonSet:
		return "DaemonSet", w.Status.NumberAvailable, w.Status.DesiredNumberScheduled
	case *appsv1.StatefulSet:
		return "StatefulSet", w.Status.ReadyReplicas, ptr.Deref(w.Spec.Replicas, 1)
	}
	return "", 0, 0
}

// messages describe the phases in which nothing is at fault.
var messages = map[v1alpha1.Phase]string{
	v1alpha1.PhasePending:   "the package is being installed",
	v1alpha1.PhaseUpgrading: "the package is being upgraded",
	v1alpha1.PhaseSucceeded: "everything is applied",
	v1alpha1.PhaseRunning:   "every workload is ready",
	v1alpha1.PhaseDeleting:  "the package is being uninstalled",
	v1alpha1.PhaseDeleted:   "the package is uninstalled",
}

// uninstalled tells a version that was cleared from one that was never set.
func uninstalled(pkg *servicePackage) bool {
	return pkg.Spec.Version == "" && (pkg.Status.CurrentVersion != "" || removing(pkg.Status.Phase))
}

func removing(phase v1alpha1.Phase) bool {
	return phase == v1alpha1.PhaseDeleting || phase == v1alpha1.PhaseDeleted
}

func installing(phase v1alpha1.Phase) bool {
	return phase == v1alpha1.PhasePending || phase == v1alpha1.PhaseUpgrading
}

// announcement returns the phase that must be written before any child is touched.
func announcement(pkg *servicePackage) (phase v1alpha1.Phase, due bool) {
	was := pkg.Status
	switch {
	case uninstalled(pkg):
		return v1alpha1.PhaseDeleting, !removing(was.Phase)
	case was.Phase == "", removing(was.Phase), was.CurrentVersion == "" && stoppedEarly(pkg):
		return v1alpha1.PhasePending, true
	case pkg.Spec.Version == was.CurrentVersion:
		return "", false
	}
	// Retries of a failed upgrade are not announced, or the two phases would alternate for ever.
	retry := was.Phase == v1alpha1.PhaseFailed && was.ObservedGeneration == pkg.Generation && !stoppedEarly(pkg)
	return v1alpha1.PhaseUpgrading, was.Phase != v1alpha1.PhaseUpgrading && !retry
}

// stoppedEarly reports whether the last pass ended before it came to the children.
func stoppedEarly(pkg *servicePackage) bool {
	return slices.ContainsFunc(pkg.Status.Conditions, func(c metav1.Condition) bool {
		return c.Reason == controllers.ReasonNotAdmitted || c.Reason == controllers.ReasonResubmitFailed ||
			c.Reason == controllers.ReasonAddFinalizerFailed
	})
}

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
