package stored_test

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	dynamicfake "k8s.io/client-go/dynamic/fake"

	"upfront.dev/upfront/internal/fieldpath"
	"upfront.dev/upfront/internal/informers/informerstest"
	"upfront.dev/upfront/internal/owners"
	"upfront.dev/upfront/policies/contract"
	"upfront.dev/upfront/webhooks/facts"
	"upfront.dev/upfront/webhooks/pipeline"
	"upfront.dev/upfront/webhooks/stored"
)

func widget(namespace, name string) *unstructured.Unstructured {
	object := &unstructured.Unstructured{}
	object.SetGroupVersionKind(informerstest.Kind)
	object.SetNamespace(namespace)
	object.SetName(name)
	return object
}

// anyWidget has every object that it is asked for.
type anyWidget struct{ facts.Source }

func (anyWidget) IsNamespaced(context.Context, schema.GroupVersionKind) bool { return true }

func (anyWidget) Objects(_ context.Context, need contract.ObjectsNeed) (*contract.Objects, error) {
	return &contract.Objects{Items: []map[string]any{widget(need.Namespace, need.Name).Object}}, nil
}

func TestATaskRunsAgainIfAListChangesAroundItsFirstRead(t *testing.T) {
	for when, wantedRuns := range map[string]int{"never": 1, "just before": 2, "just after": 2} {
		t.Run(when, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				g, resource, runs := NewWithT(t), informerstest.Resource.GroupVersionResource, 0
				pool, judged := informerstest.NewPool(t, informerstest.Widget("first", "w", "1"))
				listed := dynamicfake.NewSimpleDynamicClient(runtime.NewScheme(), widget("first", "w"))
				pool.Whole = listed
				change := func(job *stored.Job, now string) {
					if job.Task.Namespace == "shop" && runs == 1 && now == when {
						g.Expect(listed.Tracker().Create(resource, widget("shop", "new"), "shop")).To(Succeed())
						synctest.Wait()
					}
				}
				index := stored.NewIndex(stored.Options{
					Live: anyWidget{}, Informers: pool, Kinds: informerstest.Discovery(), Facts: facts.NewCache(nil, nil, nil),
					Skips: func(*pipeline.Guard, owners.Maker) bool { return false }, OnGone: func(stored.Task) {},
					Run: func(ctx context.Context, job *stored.Job) error {
						if job.Task.Namespace == "shop" {
							runs++
						}
						need := contract.ObjectNeed(informerstest.Kind, job.Task.Namespace, "")
						need.Fields = []fieldpath.Pattern{{"spec"}}
						change(job, "just before")
						_, err := job.Recorded(anyWidget{}).Objects(ctx, need)
						change(job, "just after")
						// The verdict takes longer than a list's readers wait.
						time.Sleep(time.Minute)
						return err
					},
				})
				defer index.Queue.ShutDown()
				defer index.Update(pipeline.Scope{})
				work := func() {
					for time.Sleep(time.Minute); index.Queue.Len() > 0; time.Sleep(time.Minute) {
						task, _ := index.Queue.Get()
						g.Expect(index.Reconcile(t.Context(), task)).To(BeZero())
						index.Queue.Done(task)
					}
				}
				target := pipeline.Target{Resource: informerstest.Resource, Guards: []*pipeline.Guard{{Name: "a"}}}
				index.Update(pipeline.Scope{Targets: map[schema.GroupVersionKind]pipeline.Target{informerstest.Kind: target}})
				// The first task starts the watch.
				work()
				g.Expect(judged.Tracker().Create(resource, informerstest.Widget("shop", "w", "1"), "shop")).To(Succeed())
				work()
				g.Expect(runs).To(Equal(wantedRuns))
			})
		})
	}
}
