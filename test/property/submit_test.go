package property_test

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	. "github.com/onsi/gomega"
	"golang.org/x/sync/errgroup"
	jsonpatch "gopkg.in/evanphx/json-patch.v4"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"upfront.dev/upfront/internal/manifest"
	"upfront.dev/upfront/webhooks/offline"
	"upfront.dev/upfront/webhooks/pipeline"
)

// each keeps the requests of all kinds together well within the webhooks' time-out.
func (r *run) each(examples []*example, do func(*example) error) {
	var group errgroup.Group
	group.SetLimit(3)
	for _, e := range examples {
		group.Go(func() error {
			if err := do(e); err != nil {
				r.fail(e, "%v", err)
			}
			return nil
		})
	}
	r.Expect(group.Wait()).To(Succeed())
}

// submit returns the examples for which send stored something.
func (r *run) submit(examples []*example, send func(context.Context, *example) error) []*example {
	before := map[*example]*unstructured.Unstructured{}
	for _, e := range examples {
		before[e] = e.stored
	}
	r.each(examples, func(e *example) error {
		return send(context.WithValue(r.T.Context(), warningCollector{}, &e.warnings), e)
	})
	return slices.DeleteFunc(sound(examples), func(e *example) bool { return e.stored == before[e] })
}

func (r *run) create(ctx context.Context, e *example) error {
	object := r.empty()
	if err := object.UnmarshalJSON(encode(e.created)); err != nil {
		return err
	}
	object.SetNamespace(r.namespace)
	if err := r.untilJudged(func() error { return r.author.Create(ctx, object) }); err != nil {
		r.count(r.counts, "creates refused")
		return r.judgeRefusal(err)
	}
	r.count(r.counts, "creates admitted")
	e.stored = object
	return errors.Join(r.checkAdmits(ctx, encode(e.created), nil), r.defaultsStay(ctx, object))
}

// update sends the difference between the two manifests, as kubectl apply would.
func (r *run) update(ctx context.Context, e *example) error {
	patch, err := jsonpatch.CreateMergePatch(encode(e.created), encode(e.updated))
	if err != nil {
		return err
	}
	old, object := encode(e.stored), e.stored.DeepCopy()
	if err := r.untilJudged(func() error {
		return r.author.Patch(ctx, object, client.RawPatch(types.MergePatchType, patch))
	}); err != nil {
		r.count(r.counts, "updates refused")
		return r.judgeRefusal(err)
	}
	r.count(r.counts, "updates admitted")
	if object.GetGeneration() > e.stored.GetGeneration() {
		r.count(r.counts, "updates admitted that change the spec")
	}
	e.stored = object
	patched, err := jsonpatch.MergePatch(old, patch)
	if err != nil {
		return err
	}
	return errors.Join(r.checkAdmits(ctx, patched, old), r.defaultsStay(ctx, object))
}

// untilJudged repeats a request that timed out, as on a starved machine. One that always does so fails.
func (r *run) untilJudged(send func() error) error {
	err := send()
	for tries := 1; tries < 3 && err != nil && timedOut.MatchString(err.Error()); tries++ {
		r.count(r.counts, "requests repeated after a time-out")
		err = send()
	}
	return err
}

var (
	timedOut  = regexp.MustCompile(`no verdict within|failed calling webhook .* deadline exceeded`)
	fieldName = regexp.MustCompile(`^(metadata|spec)\b`)
	// The API server refuses these while it decodes, before any webhook.
	unknownField = regexp.MustCompile(`unknown field "(metadata|spec)\.`)
	particulars  = regexp.MustCompile(`"[^"]*"|\d+|\{.*\}|; .*`)
)

func (r *run) judgeRefusal(err error) error {
	if unknownField.MatchString(err.Error()) {
		return nil
	}
	refusal, answered := errors.AsType[*apierrors.StatusError](err)
	if !answered || !apierrors.IsForbidden(err) || refusal.ErrStatus.Details == nil ||
		len(refusal.ErrStatus.Details.Causes) == 0 {
		return errors.Join(errors.New("neither admitted nor refused with findings"), err)
	}
	causes := refusal.ErrStatus.Details.Causes
	var rehearsed []string
	for _, cause := range causes {
		if !fieldName.MatchString(cause.Field) || !strings.Contains(err.Error(), cause.Field) {
			return errors.Join(errors.New("a finding names no field"), err)
		}
		if _, why, found := strings.Cut(cause.Message, " would be rejected: "); found {
			rehearsed = append(rehearsed,
				particulars.ReplaceAllString(cause.Field, "_")+": "+particulars.ReplaceAllString(why, "_"))
		}
	}
	if len(rehearsed) == len(causes) {
		r.count(r.counts, "refused by rehearsal alone")
		r.count(r.catches, rehearsed[0][:min(len(rehearsed[0]), 180)])
	}
	return nil
}

func (r *run) checkAdmits(ctx context.Context, object, old []byte) error {
	read := func(text string) manifest.Inputs {
		return manifest.Read([]string{manifest.Stdin}, strings.NewReader(text))
	}
	result := offline.Run(ctx, read(string(object)), offline.Options{
		Namespace: r.namespace, Guards: r.guards, Scheme: r.Client.Scheme,
		Old: read(r.prerequisites + "---\n" + string(old)),
	})
	if len(result.Problems) > 0 || len(result.Verdicts) != 1 {
		return errors.New("check gives no verdict on what the cluster admits: " + string(encode(result.Problems)))
	}
	if verdict := result.Verdicts[0]; verdict.Fails(false) {
		return errors.New("check refuses what the cluster admits: " + string(encode(verdict.Findings)))
	}
	return nil
}

// defaultsStay defaults a stored object again. It does so in process, since the webhook passes over an unchanged spec.
func (r *run) defaultsStay(ctx context.Context, stored *unstructured.Unstructured) error {
	guards, err := r.guards.Guards(stored.GroupVersionKind())
	if err != nil {
		return err
	}
	again, err := (&pipeline.Pipeline{}).Defaulted(ctx, pipeline.Request{Guards: guards, Object: stored.DeepCopy()})
	if err == nil && specOf(again) != specOf(stored) {
		return fmt.Errorf("defaulting again makes %s of %s", specOf(again), specOf(stored))
	}
	return err
}

// expectStored holds the cluster to what was admitted: a refusal has stored nothing.
func (r *run) expectStored(batch []*example) {
	live := r.resources(r.Client)
	for _, e := range sound(batch) {
		if got, want := specOf(live[e.id]), specOf(e.stored); got != want {
			r.fail(e, "the cluster holds %s, but admitted %s", got, want)
		}
	}
}

func specOf(object *unstructured.Unstructured) string {
	if object == nil {
		return "nothing"
	}
	return string(encode(map[string]any{"generation": object.GetGeneration(), "spec": object.Object["spec"]}))
}
