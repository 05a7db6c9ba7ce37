// Package crds installs and upgrades the CRDs that upfront ships. An installer that renders the chart without
// a cluster would replace another operator's CRD, and would delete the CRDs, with all resources, on removal.
package crds

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"time"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/version"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/yaml"

	"upfront.dev/upfront/config"
	"upfront.dev/upfront/internal/child"
	"upfront.dev/upfront/internal/discovery"
	"upfront.dev/upfront/internal/singleton"
	"upfront.dev/upfront/internal/untyped"
)

// releaseAnnotation keeps a replica that restarts during an upgrade from putting back its older CRD.
const releaseAnnotation = "upfront.dev/release"

// Group is the CRDs that upfront ships for one API group. They are installed together or not at all.
type Group struct {
	Name string
	// Install is false if they are applied by other means.
	Install bool
	// Takeover counts another operator's CRD as upfront's.
	Takeover bool
}

// shipped is one CRD in the binary.
type shipped struct {
	resource schema.GroupResource
	file     string
}

func (g Group) shipped() (all []shipped) {
	files, _ := fs.Glob(config.CRDs, "chart/files/crds/"+g.Name+"_*.yaml") // The pattern is well-formed.
	for _, file := range files {
		_, plural, _ := strings.Cut(strings.TrimSuffix(path.Base(file), ".yaml"), "_")
		all = append(all, shipped{schema.GroupResource{Group: g.Name, Resource: plural}, file})
	}
	return all
}

// empty returns the CRD's metadata with only its name.
func (s shipped) empty() *metav1.PartialObjectMetadata {
	return untyped.Named(discovery.CRDKind, client.ObjectKey{Name: s.resource.String()})
}

// readStored returns the stored CRDs by name, and the name of one that is another's, if any is.
func (g Group) readStored(ctx context.Context, live client.Reader) (map[string]metav1.Object, string, error) {
	stored := map[string]metav1.Object{}
	for _, s := range g.shipped() {
		crd := s.empty()
		if err := live.Get(ctx, client.ObjectKeyFromObject(crd), crd); client.IgnoreNotFound(err) != nil {
			return nil, "", fmt.Errorf("reading the CRD %s: %w", s.resource, err)
		}
		stored[crd.Name] = crd
		if crd.UID == "" || g.Takeover {
			continue
		}
		ours, err := s.isOurs(ctx, live, crd)
		if err != nil {
			return nil, "", fmt.Errorf("reading the CRD %s: %w", s.resource, err)
		}
		if !ours {
			return nil, crd.Name, nil
		}
	}
	return stored, "", nil
}

// Ensure brings the group's CRDs up to date, and waits until they are served. If one is another's,
// it writes none, and returns that one's name.
func (g Group) Ensure(ctx context.Context, live client.Client) (foreign string, err error) {
	// Each write rests on what was read, so a conflict starts from there again.
	err = retry.RetryOnConflict(wait.Backoff{Steps: 10, Duration: 100 * time.Millisecond, Jitter: 1}, func() error {
		var stored map[string]metav1.Object
		stored, foreign, err = g.readStored(ctx, live)
		if err != nil || foreign != "" || !g.Install {
			return err
		}
		for _, s := range g.shipped() {
			if err := s.apply(ctx, live, stored[s.resource.String()]); err != nil {
				return fmt.Errorf("installing the CRD %s: %w", s.resource, err)
			}
			if err := s.awaitServed(ctx, live); err != nil {
				return fmt.Errorf("waiting for the CRD %s to be served; its status says why it is not: %w", s.resource, err)
			}
		}
		return nil
	})
	return foreign, err
}

// apply parses the file only if the stored CRD differs, so most starts are spared that.
func (s shipped) apply(ctx context.Context, live client.Client, stored metav1.Object) error {
	text, err := config.CRDs.ReadFile(s.file)
	if err != nil {
		return err
	}
	release, err := config.Release()
	if err != nil {
		return err
	}
	digest := fmt.Sprintf("%x", sha256.Sum256(text))
	isCurrent := stored.GetAnnotations()[child.DigestAnnotation] == digest
	if appliedByReplica(stored) && (isCurrent || isNewer(stored, release)) {
		return nil
	}
	// Unlike the typed CRD, this claims no field that the file leaves out.
	crd := &unstructured.Unstructured{}
	if err := yaml.Unmarshal(text, crd); err != nil {
		return err
	}
	crd.SetAnnotations(child.Merge(crd.GetAnnotations(), map[string]string{
		child.DigestAnnotation: digest, releaseAnnotation: release.String(),
	}))
	options := []client.ApplyOption{client.FieldOwner(child.FieldManager)}
	if stored.GetUID() != "" {
		// Without force, a CRD that another has created meanwhile is a conflict too.
		crd.SetResourceVersion(stored.GetResourceVersion())
		options = append(options, client.ForceOwnership)
	}
	return live.Apply(ctx, client.ApplyConfigurationFromUnstructured(crd), options...)
}

func isNewer(stored metav1.Object, release *version.Version) bool {
	installed, err := version.ParseSemantic(stored.GetAnnotations()[releaseAnnotation])
	return err == nil && installed.GreaterThan(release)
}

func (s shipped) awaitServed(ctx context.Context, live client.Client) error {
	return wait.PollUntilContextTimeout(ctx, 50*time.Millisecond, time.Minute, true, func(context.Context) (bool, error) {
		_, err := live.RESTMapper().KindFor(s.resource.WithVersion(""))
		return err == nil, nil
	})
}

// Watch calls lost with the name of a CRD of the group, whenever it finds that one has become another's.
func (g Group) Watch(mgr manager.Manager, lost func(name string)) error {
	var watched []client.Object
	for _, s := range g.shipped() {
		watched = append(watched, s.empty())
	}
	return singleton.AddController(mgr, "crds-"+g.Name, func(ctx context.Context) (reconcile.Result, error) {
		_, foreign, err := g.readStored(ctx, mgr.GetAPIReader())
		if foreign != "" {
			lost(foreign)
		}
		return reconcile.Result{}, err
	}, watched...)
}

// isOurs reports whether a stored CRD's schema came from a release of upfront. The label alone proves
// nothing, since it stays when another operator's installer replaces the schema. The schema's description
// does not, so a release must never reword that of a built-in kind.
func (s shipped) isOurs(ctx context.Context, live client.Reader, stored metav1.Object) (bool, error) {
	if stored.GetLabels()["app.kubernetes.io/part-of"] != "upfront" {
		return false, nil
	}
	if appliedByReplica(stored) {
		return true, nil
	}
	ours, err := config.CRD(s.resource.Group, s.resource.Resource)
	if err != nil {
		return false, err
	}
	var theirs apiextensionsv1.CustomResourceDefinition
	if err := live.Get(ctx, client.ObjectKey{Name: stored.GetName()}, &theirs); err != nil {
		return false, err
	}
	return slices.Equal(descriptions(ours), descriptions(&theirs)), nil
}

// appliedByReplica reports whether a replica has written the schema, and nobody has changed it since.
func appliedByReplica(crd metav1.Object) bool {
	_, hasDigest := crd.GetAnnotations()[child.DigestAnnotation]
	return hasDigest && child.Holds(crd, "spec", "versions")
}

func descriptions(crd *apiextensionsv1.CustomResourceDefinition) (all []string) {
	for _, version := range crd.Spec.Versions {
		if version.Schema != nil && version.Schema.OpenAPIV3Schema != nil {
			all = append(all, version.Schema.OpenAPIV3Schema.Description)
		}
	}
	return all
}
