package controllers

import (
	"context"
	"encoding/json"
	"fmt"
	"sync"

	"gomodules.xyz/jsonpatch/v2"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"upfront.dev/upfront/internal/conditions"
	"upfront.dev/upfront/internal/metrics"
	"upfront.dev/upfront/internal/untyped"
)

// conditionPodsStarted is there, and false, while a pod is stuck. Not every kind's Ready speaks of pods.
const conditionPodsStarted = "PodsStarted"

// maxEventMessage is the longest that the API server accepts.
const maxEventMessage = 1024

// report writes the status if it has changed, and then records the events.
func (l *loop[T]) report(ctx context.Context, cluster *Cluster, before T, outcome *Outcome) error {
	err := cluster.describe(ctx, outcome)
	if err == nil && l.kind.Observe != nil {
		outcome.Observed, err = l.kind.Observe(ctx, cluster, before)
	}
	if err != nil {
		return err
	}
	stuck, err := cluster.firstStuckPod(ctx, outcome.Children)
	if err != nil {
		return err
	}
	if l.kind.Reason != nil {
		outcome.Reason = l.kind.Reason(before, *outcome)
	}
	after := before.DeepCopyObject().(T)
	readiness := l.kind.Status(after, *outcome)
	if readiness.Ready && cluster.replacingPods {
		readiness = Readiness{Reason: reasonReplacingPods, Message: "a pod that is not ready may run an earlier spec"}
	}
	after.SetObservedGeneration(after.GetGeneration())
	holds := setConditions(after, readiness, *outcome, stuck)

	if !equality.Semantic.DeepEqual(before, after) {
		if err := l.writeStatus(ctx, after); err != nil {
			return l.unlessSuperseded(ctx, before, fmt.Errorf("writing the status: %w", err))
		}
	}
	l.gauge.set(client.ObjectKeyFromObject(after), holds)
	events := l.kind.Events
	if events == nil {
		events = defaultEvents
	}
	for _, event := range events(before, after, *outcome) {
		eventType := corev1.EventTypeNormal
		if event.Warning {
			eventType = corev1.EventTypeWarning
		}
		message := conditions.Truncate(event.Message, maxEventMessage)
		l.recorder.Eventf(after, nil, eventType, event.Reason, "Reconcile", "%s", message)
	}
	return nil
}

// setConditions sets Ready and, unless that is true, one of Reconciling and
// Stalled. It returns the one of the three that holds.
func setConditions(resource Resource, readiness Readiness, outcome Outcome, stuck stuckPod) (holds string) {
	switch {
	case outcome.Deleting && outcome.Err != nil:
		readiness = Readiness{Reason: ReasonTerminating, Message: outcome.Err.Error()}
	case outcome.Deleting:
		readiness = Readiness{Reason: ReasonTerminating, Message: "the resource is being deleted"}
	case outcome.Err != nil:
		readiness = Readiness{Reason: outcome.Reason, Message: outcome.Err.Error()}
	case !readiness.Ready && stuck.message != "":
		readiness.Message += "; " + stuck.message
	}
	switch {
	case readiness.Ready:
		holds = conditions.Ready
	case outcome.State == Stalled:
		holds = conditions.Stalled
	default:
		holds = conditions.Reconciling
	}

	all := resource.GetConditions()
	why := conditions.Observation{Generation: resource.GetGeneration()}
	why.Reason, why.Message = readiness.Reason, readiness.Message
	conditions.SetSummary(&all, holds, why)
	if stuck.reason == "" {
		meta.RemoveStatusCondition(&all, conditionPodsStarted)
	} else {
		why.Reason, why.Message = stuck.reason, stuck.message
		conditions.Set(&all, conditionPodsStarted, false, why)
	}
	resource.SetConditions(all)
	return holds
}

func reportsDeletion(resource Resource) bool {
	ready := meta.FindStatusCondition(resource.GetConditions(), conditions.Ready)
	return ready != nil && ready.Reason == ReasonTerminating
}

// writeStatus replaces the status of the version that the pass has read.
func (l *loop[T]) writeStatus(ctx context.Context, resource T) error {
	content, err := runtime.DefaultUnstructuredConverter.ToUnstructured(resource)
	if err != nil {
		return err
	}
	patch, err := json.Marshal([]jsonpatch.Operation{
		jsonpatch.NewOperation("replace", "/metadata/resourceVersion", resource.GetResourceVersion()),
		jsonpatch.NewOperation("add", "/status", content["status"]),
	})
	if err != nil {
		return err
	}
	target := untyped.Named(l.kind.GVK, client.ObjectKeyFromObject(resource))
	return client.IgnoreNotFound(l.client.Status().Patch(ctx, target, client.RawPatch(types.JSONPatchType, patch)))
}

// ReadyChanged reports whether the Ready condition says something new.
func ReadyChanged(before, after Resource) bool {
	was := meta.FindStatusCondition(before.GetConditions(), conditions.Ready)
	is := meta.FindStatusCondition(after.GetConditions(), conditions.Ready)
	return was == nil || was.Status != is.Status || was.Reason != is.Reason || was.Message != is.Message
}

func defaultEvents[T Resource](before, after T, outcome Outcome) []Event {
	if !ReadyChanged(before, after) {
		return nil
	}
	ready := meta.FindStatusCondition(after.GetConditions(), conditions.Ready)
	return []Event{{Warning: outcome.NeedsAttention(), Reason: ready.Reason, Message: ready.Message}}
}

// conditionGauge counts a kind's resources by condition, so that the metric needs no label per resource.
type conditionGauge struct {
	kind string

	mu    sync.Mutex
	holds map[client.ObjectKey]string
}

// set records the condition that holds for a resource, or "" once it is gone.
func (g *conditionGauge) set(resource client.ObjectKey, condition string) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if was, counted := g.holds[resource]; counted {
		metrics.Resources.WithLabelValues(g.kind, was).Dec()
		delete(g.holds, resource)
	}
	if condition != "" {
		metrics.Resources.WithLabelValues(g.kind, condition).Inc()
		g.holds[resource] = condition
	}
}
