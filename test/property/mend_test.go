package property_test

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"slices"
	"strings"

	jsonpatch "gopkg.in/evanphx/json-patch.v4"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"upfront.dev/upfront/internal/language"
	"upfront.dev/upfront/test/cluster"
)

// mistake is one that admission cannot see. Each is the key that it sets.
type mistake string

const (
	// wrongNode is a node selector that no node has.
	wrongNode mistake = "example.com/no-such-node"
	// neverReady is an annotation that stands for a program that does not start.
	neverReady mistake = cluster.UnreadyAnnotation
)

func mistaken(pod metav1.ObjectMeta, spec *corev1.PodSpec) bool {
	return spec.NodeSelector[string(wrongNode)] != "" || pod.Annotations[string(neverReady)] != ""
}

func hasMistake(pod *corev1.Pod) bool { return mistaken(pod.ObjectMeta, &pod.Spec) }

// mistakeAt takes the paths of the pods' node selector and annotations.
func mistakeAt(nodeSelector, annotations string) func(map[string]any, mistake) error {
	return func(spec map[string]any, m mistake) error {
		path := map[mistake]string{wrongNode: nodeSelector, neverReady: annotations}[m]
		return unstructured.SetNestedField(spec, "true", append(strings.Split(path, "."), string(m))...)
	}
}

func mistakeInPayload(spec map[string]any, m mistake) error {
	payload, err := language.Reader{Format: language.JSON, Base64: true}.Read(spec["resources"].(string))
	if err != nil {
		return err
	}
	workloads, _ := payload.Value.(map[string]any)["workload"].(map[string]any)
	for _, list := range workloads {
		items, _ := list.([]any)
		for _, item := range items {
			err = errors.Join(
				err, mistakeAt("spec.template.spec.nodeSelector", "spec.template.metadata.annotations")(item.(map[string]any), m),
			)
		}
	}
	spec["resources"], spec["version"] = base64.StdEncoding.EncodeToString(encode(payload.Value)), "mistaken"
	return err
}

// mend makes a mistake, lets it reach the pods, and takes it back.
func (r *run) mend(ctx context.Context, e *example) error {
	if r.mistake == nil {
		return nil
	}
	good, bad := e.stored.Object["spec"], e.stored.DeepCopy().Object["spec"].(map[string]any)
	if err := r.mistake(bad, []mistake{wrongNode, neverReady}[e.seed/unluckyEvery%2]); err != nil {
		return err
	}
	if err := r.replaceSpec(ctx, e, bad); err != nil {
		return fmt.Errorf("making the mistake: %w", err)
	}
	err := r.await("the mistake to reach the pods", func() error {
		if _, err := e.readyCondition(r.resources(r.watched)[e.id]); err != nil {
			return err
		}
		made := r.descendants()[e.id]
		for _, w := range made.workloads {
			if !mistaken(w.template.ObjectMeta, &w.template.Spec) || w.observed < w.Generation ||
				w.wanted > 0 && !w.held && !slices.ContainsFunc(made.pods, hasMistake) {
				return fmt.Errorf("%s is as it was", w.Name)
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	if slices.ContainsFunc(r.descendants()[e.id].pods, hasMistake) {
		r.count(r.counts, "mishaps: mended with a stuck pod")
	}
	r.count(r.counts, "mishaps: mended")
	return r.replaceSpec(ctx, e, good)
}

func (r *run) replaceSpec(ctx context.Context, e *example, spec any) error {
	patch, err := jsonpatch.CreateMergePatch(encode(map[string]any{"spec": e.stored.Object["spec"]}),
		encode(map[string]any{"spec": spec}))
	if err != nil {
		return err
	}
	object := e.stored.DeepCopy()
	if err = r.untilJudged(func() error {
		return r.author.Patch(ctx, object, client.RawPatch(types.MergePatchType, patch))
	}); err == nil {
		e.stored = object
	}
	return err
}
