package apiserver

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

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
	} else if !answer.Findings.Refuses() {
		earlier.Findings = earlier.Findings.Only(finding.Warning)
	}
	toldEarlier := func(f finding.Finding) bool {
		return slices.ContainsFunc(earlier.Findings, func(other finding.Finding) bool {
			return other.Severity == f.Severity && (other.Path.HasPrefix(f.Path) || f.Path.HasPrefix(other.Path))
		})
	}
	answer.Findings = slices.DeleteFunc(answer.Findings, func(f finding.Finding) bool {
		return f.Severity == finding.Warning && (!toldEarlier(f) || isAdvice(f))
	})
	if earlier.Findings.Refuses() && !slices.ContainsFunc(answer.Findings.Only(finding.Error), toldEarlier) {
		// Each refuses it, for a reason of its own.
		answer.Findings = append(answer.Findings, earlier.Findings.Only(finding.Error)...)
		return answer, nil
	}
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
	object, err := k.decode(request.Object)
	if err != nil {
		return nil, err
	}
	var a attempt
	if stored == nil {
		a = k.create(ctx, object)
	} else {
		a = k.updateByAnyTool(ctx, request, object, stored)
	}
	return &Answer{k.findings(request.Object, a), k, a.object, stored}, nil
}
