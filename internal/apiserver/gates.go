package apiserver

import (
	"os"
	"strconv"
	"sync"
	"sync/atomic"

	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"k8s.io/apimachinery/pkg/util/version"
	utilfeature "k8s.io/apiserver/pkg/util/feature"
	clientfeatures "k8s.io/client-go/features"
	"k8s.io/component-base/featuregate"
	_ "k8s.io/kubernetes/pkg/features" // Its init must precede the one below.
)

func init() {
	// Kubernetes' features have replaced client-go's gates, and the clients would follow the version being emulated.
	own := clientGates{}
	utilruntime.Must(clientfeatures.AddFeaturesToExistingFeatureGates(own))
	clientfeatures.ReplaceFeatureGates(own)

	utilfeature.DefaultFeatureGate = serverGates
}

// clientGates are what client-go has by itself: its defaults, and the variables KUBE_FEATURE_*.
type clientGates map[clientfeatures.Feature]bool

func (g clientGates) Enabled(feature clientfeatures.Feature) bool { return g[feature] }

func (g clientGates) Add(specs map[clientfeatures.Feature]clientfeatures.FeatureSpec) error {
	for feature, spec := range specs {
		enabled, err := strconv.ParseBool(os.Getenv("KUBE_FEATURE_" + string(feature)))
		if err != nil || spec.LockToDefault {
			enabled = spec.Default
		}
		g[feature] = enabled
	}
	return nil
}

// emulatedGates are the global gates that validation reads. They answer as one release of Kubernetes at a time.
type emulatedGates struct {
	featuregate.FeatureGate

	// turn is shared by those who validate as the current release.
	turn     sync.RWMutex
	minor    uint
	releases map[uint]featuregate.FeatureGate
	current  atomic.Pointer[featuregate.FeatureGate]
}

var serverGates = &emulatedGates{
	FeatureGate: utilfeature.DefaultFeatureGate, minor: newestMinor, releases: map[uint]featuregate.FeatureGate{},
}

func (g *emulatedGates) Enabled(feature featuregate.Feature) bool {
	if current := g.current.Load(); current != nil {
		return (*current).Enabled(feature)
	}
	return g.FeatureGate.Enabled(feature)
}

// emulate has the gates at the defaults of a release until release is called.
func (g *emulatedGates) emulate(minor uint) (release func()) {
	g.turn.RLock()
	if g.minor == minor {
		return g.turn.RUnlock
	}
	g.turn.RUnlock()
	g.turn.Lock()
	gates := g.releases[minor]
	if gates == nil {
		emulated := utilfeature.DefaultMutableFeatureGate.DeepCopyAndReset()
		utilruntime.Must(emulated.SetEmulationVersion(version.MajorMinor(1, minor))) // A test tries each.
		gates = emulated
		g.releases[minor] = gates
	}
	g.minor = minor
	g.current.Store(&gates)
	return g.turn.Unlock
}
