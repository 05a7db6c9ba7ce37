package apiserver

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/strategicpatch"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"upfront.dev/upfront/internal/finding"
	"upfront.dev/upfront/internal/parallel"
)

// Request is what somebody applies.
type Request struct {
	Object *unstructured.Unstructured
	// Stored is nil on a create.
	Stored *unstructured.Unstructured
	// Earlier is set if Stored is not from a cluster, and is only this file with its defaults.
	Earlier *unstructured.Unstructured
}

// Answer is what the API server makes of a Request.
type Answer struct {
	Findings finding.List

	kind           *Kind
	object, stored runtime.Object
}

// Objects returns the two as a validating webhook gets them. Stored is nil on a create.
func (a *Answer) Objects() (object, stored *unstructured.Unstructured, err error) {
	object, err = a.kind.encode(a.object)
	if err == nil && a.stored != nil {
		stored, err = a.kind.encode(a.stored)
	}
	return object, stored, err
}

// Apply validates a request. Where the release is left open, what
// only the newest refuses is a warning, and what only it warns of is dropped.
func (k *Kind) Apply(ctx context.Context, request Request) (*Answer, error) {
	oldest, newest := k.release.emulated()
	answer, err := k.applyAs(ctx, newest, request)
	if err != nil || oldest == newest || len(answer.Findings) == 0 {
		return answer, err
	}
	earlier, err := k.applyAs(ctx, oldest, request)
	if err != nil {
		return nil, err
	}
	toldEarlier := func(f finding.Finding) bool {
		return slices.ContainsFunc(earlier.Findings, func(other finding.Finding) bool {
			return other.Severity == f.Severity && (other.Path.HasPrefix(f.Path) || f.Path.HasPrefix(other.Path))
		})
	}
	answer.Findings = slices.DeleteFunc(answer.Findings, func(f finding.Finding) bool {
		return f.Severity == finding.Warning && (!toldEarlier(f) || isAdvice(f))
	})
	for i, f := range answer.Findings {
		if !toldEarlier(f) {
			answer.Findings[i].Waive(fmt.Sprintf("Kubernetes 1.%d takes it, and --kube-version names no later one", oldest))
		}
	}
	return answer, nil
}

// isAdvice is true for a warning that is wrong on some clusters: GKE's controller heeds only that annotation.
func isAdvice(f finding.Finding) bool {
	return strings.Contains(f.Message, `"kubernetes.io/ingress.class" is deprecated`)
}

func (k *Kind) applyAs(ctx context.Context, minor uint, request Request) (*Answer, error) {
	defer serverGates.emulate(minor)()
	return parallel.Recovered(func() (*Answer, error) { return k.apply(ctx, request) })
}

func (k *Kind) apply(ctx context.Context, request Request) (*Answer, error) {
	stored, err := k.store(ctx, request)
	if err != nil {
		return nil, err
	}
	var updated attempt
	if stored != nil {
		updated, err = k.updateByAnyTool(ctx, request, stored)
		if err != nil || len(updated.errs) == 0 {
			return &Answer{k.findings(request.Object, updated, nil), k, updated.object, stored}, err
		}
	}
	object, err := k.decode(request.Object)
	if err != nil {
		return nil, err
	}
	created := k.create(ctx, object)
	if stored == nil {
		return &Answer{k.findings(request.Object, created, nil), k, created.object, nil}, nil
	}
	isOfUpdate := func(err *field.Error) bool { return !slices.ContainsFunc(created.errs, sameError(err)) }
	return &Answer{k.findings(request.Object, updated, isOfUpdate), k, updated.object, stored}, nil
}

func sameError(a *field.Error) func(*field.Error) bool {
	return func(b *field.Error) bool { return a.Field == b.Field && a.Type == b.Type && a.Detail == b.Detail }
}

// store returns the stored object in its internal form. A file that would have been refused has stored none.
func (k *Kind) store(ctx context.Context, request Request) (stored runtime.Object, err error) {
	if request.Stored == nil {
		return stored, nil
	}
	internal, err := k.decode(request.Stored)
	if err != nil {
		return nil, fmt.Errorf("reading the stored object: %w", err)
	}
	if request.Earlier == nil || len(k.create(ctx, internal).errs) == 0 {
		stored = internal
	}
	return stored, nil
}

// updateByAnyTool keeps the errors that an update has whether it replaces the stored object or is merged into it.
// Tools differ in what they keep of the fields that others have set, such as a Job's selector or a claim's volume.
func (k *Kind) updateByAnyTool(ctx context.Context, request Request, stored runtime.Object) (attempt, error) {
	object, err := k.decode(request.Object)
	if err != nil {
		return attempt{}, err
	}
	replaced := k.update(ctx, object, stored)
	lastApplied := request.Stored.GetAnnotations()[corev1.LastAppliedConfigAnnotation]
	if len(replaced.errs) == 0 && lastApplied == "" {
		return replaced, nil
	}
	object, err = k.mergeAsKubectl(request, stored, []byte(lastApplied))
	if err != nil {
		return replaced, nil //nolint:nilerr // A list with a repeated or an absent key cannot be merged.
	}
	merged := k.update(ctx, object, stored)
	merged.errs = slices.DeleteFunc(merged.errs, func(err *field.Error) bool {
		return !slices.ContainsFunc(replaced.errs, func(other *field.Error) bool { return other.Field == err.Field })
	})
	return merged, nil
}

func (k *Kind) mergeAsKubectl(request Request, stored runtime.Object, original []byte) (runtime.Object, error) {
	current, err := k.encode(stored)
	if err != nil {
		return nil, err
	}
	var originalErr error
	if len(original) == 0 && request.Earlier != nil {
		original, originalErr = json.Marshal(request.Earlier)
	}
	wanted, wantedErr := json.Marshal(request.Object)
	live, liveErr := json.Marshal(current)
	keys, err := strategicpatch.NewPatchMetaFromStruct(reflect.New(k.goType()).Interface())
	if err := errors.Join(originalErr, wantedErr, liveErr, err); err != nil {
		return nil, err
	}
	patch, err := strategicpatch.CreateThreeWayMergePatch(original, wanted, live, keys, true)
	if err != nil {
		return nil, err
	}
	merged, err := strategicpatch.StrategicMergePatchUsingLookupPatchMeta(live, patch, keys)
	if err != nil {
		return nil, err
	}
	return k.decodeJSON(merged)
}
