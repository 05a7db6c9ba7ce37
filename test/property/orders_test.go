package property_test

import (
	"context"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"upfront.dev/upfront/test/e2e"
)

// tool writes objects as one of those that people deploy with.
type tool struct {
	manager string
	mark    func(client.Object)
	// dryRuns says that it first tries all its writes, and makes none if one is refused.
	dryRuns bool
}

var tools = []tool{
	{manager: "kubectl", mark: func(client.Object) {}},
	{manager: "helm", mark: func(o client.Object) {
		o.SetAnnotations(map[string]string{"meta.helm.sh/release-name": "a"})
	}},
	// Each kind is in a Kustomization of its own.
	{manager: "kustomize-controller", dryRuns: true, mark: func(o client.Object) {
		o.SetLabels(map[string]string{"kustomize.toolkit.fluxcd.io/name": o.GetObjectKind().GroupVersionKind().Kind})
	}},
}

// write applies or deletes one object.
type write struct {
	object  client.Object
	deletes bool
}

func (w write) String() string {
	return fmt.Sprintf("%T %s (deletes: %t)", w.object, w.object.GetName(), w.deletes)
}

func TestASoundAppIsNeverStuckInAnyOrder(t *testing.T) {
	const changes = 6
	count, first := setting(t, "UPFRONT_PROPERTY_COUNT", 30), setting(t, "UPFRONT_PROPERTY_SEED", 1)
	for seed := first; seed < first+count; seed++ {
		t.Run(strconv.Itoa(seed), func(t *testing.T) {
			t.Parallel()
			random := rand.New(rand.NewPCG(uint64(seed), 0))
			d := deployer{suite.WithCatalog(t, "enforce"), tools[seed%len(tools)], random, nil}
			a := newApp(random)
			d.deploy("the install", a.objects(), 1)
			for range changes {
				c := appChanges[random.IntN(len(appChanges))]
				c.make(a)
				retries := 1
				if c.isChain && d.manager == "kubectl" {
					retries = 2
				}
				d.deploy(c.name, a.objects(), retries)
			}
			d.deploy("the removal", nil, 1)
			d.Expect(d.Field("secrets,deployments", "{.items[*].metadata.name}")()).To(BeEmpty())
		})
	}
}

// deployer brings a namespace from one set of objects to the next.
type deployer struct {
	*e2e.Scope
	tool

	random *rand.Rand
	stored map[string]client.Object
}

// deploy makes the writes in a random order, and then those that were refused again.
func (d *deployer) deploy(what string, wanted map[string]client.Object, retries int) {
	d.T.Helper()
	var writes []write
	for _, name := range slices.Sorted(maps.Keys(wanted)) {
		if !equality.Semantic.DeepEqual(wanted[name], d.stored[name]) {
			writes = append(writes, write{wanted[name], false})
		}
	}
	for _, name := range slices.Sorted(maps.Keys(d.stored)) {
		if wanted[name] == nil {
			writes = append(writes, write{d.stored[name], true})
		}
	}
	d.random.Shuffle(len(writes), func(i, j int) { writes[i], writes[j] = writes[j], writes[i] })
	order := fmt.Sprint(writes)
	for _, w := range writes {
		if d.dryRuns && !w.deletes {
			d.Expect(d.write(d.T.Context(), w, true)).To(Succeed(), "the dry-run of %s", what)
		}
	}
	var last error
	for range 1 + retries {
		writes = slices.DeleteFunc(writes, func(w write) bool {
			err := d.write(d.T.Context(), w, false)
			if err != nil {
				d.Expect(err).To(MatchError(apierrors.IsForbidden, "a refusal"))
				last = err
			}
			return err == nil
		})
	}
	d.Expect(writes).To(BeEmpty(), "%s is stuck with %s in the order %s: %v", what, d.manager, order, last)
	d.stored = wanted
}

func (d *deployer) write(ctx context.Context, w write, dryRun bool) error {
	object := w.object.DeepCopyObject().(client.Object)
	object.SetNamespace(d.Namespace)
	d.mark(object)
	if w.deletes {
		return d.Client.Delete(ctx, object)
	}
	content, err := runtime.DefaultUnstructuredConverter.ToUnstructured(object)
	d.Expect(err).NotTo(HaveOccurred())
	options := []client.ApplyOption{client.FieldOwner(d.manager)}
	if dryRun {
		options = append(options, client.DryRunAll)
	}
	applied := client.ApplyConfigurationFromUnstructured(&unstructured.Unstructured{Object: content})
	err = d.Client.Apply(ctx, applied, options...)
	if limits, isRange := object.(*corev1.LimitRange); isRange && err == nil && !dryRun {
		d.awaitLimits(limits)
	}
	return err
}

// awaitLimits waits for the API server's own admission, which has a cache.
func (d *deployer) awaitLimits(limits *corev1.LimitRange) {
	d.Eventually(func() (corev1.ResourceList, error) {
		pod := &corev1.Pod{Spec: corev1.PodSpec{Containers: []corev1.Container{{Name: "a", Image: "a"}}}}
		pod.Namespace, pod.Name = d.Namespace, "a"
		err := d.Client.Create(d.T.Context(), pod, client.DryRunAll)
		return pod.Spec.Containers[0].Resources.Limits, err
	}).Should(BeComparableTo(limits.Spec.Limits[0].Max))
}
