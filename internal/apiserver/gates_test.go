package apiserver

import (
	"sync"
	"testing"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/util/version"
	utilfeature "k8s.io/apiserver/pkg/util/feature"
	clientfeatures "k8s.io/client-go/features"
	baseversion "k8s.io/component-base/version"
	"k8s.io/kubernetes/pkg/features"
)

func TestTheNewestReleaseIsTheLinkedOne(t *testing.T) {
	NewWithT(t).Expect(version.MustParse(baseversion.DefaultKubeBinaryVersion).Minor()).To(BeEquivalentTo(newestMinor))
}

func TestEachCallerSeesItsOwnReleasesGates(t *testing.T) {
	var callers sync.WaitGroup
	for i := range uint(200) {
		callers.Go(func() {
			minor := oldestMinor + i%(newestMinor-oldestMinor+1)
			defer serverGates.emulate(minor)()
			if utilfeature.DefaultFeatureGate.Enabled(features.StrictIPCIDRValidation) != (minor >= 36) {
				t.Errorf("1.%d has another release's gates", minor)
			}
		})
	}
	callers.Wait()
}

func TestTheClientsGatesAreTheirOwn(t *testing.T) {
	g := NewWithT(t)
	// It was off by default in 1.34.
	defer serverGates.emulate(34)()
	g.Expect(clientfeatures.FeatureGates()).To(BeAssignableToTypeOf(clientGates{}))
	g.Expect(clientfeatures.FeatureGates().Enabled(clientfeatures.WatchListClient)).To(BeTrue())

	t.Setenv("KUBE_FEATURE_WatchListClient", "false")
	t.Setenv("KUBE_FEATURE_InOrderInformers", "false")
	gates := clientGates{}
	g.Expect(clientfeatures.AddFeaturesToExistingFeatureGates(gates)).To(Succeed())
	g.Expect(gates.Enabled(clientfeatures.WatchListClient)).To(BeFalse())
	g.Expect(gates.Enabled(clientfeatures.InOrderInformers)).To(BeTrue(), "it is locked")
}
