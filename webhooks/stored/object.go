// Package stored runs guards on objects that nobody is submitting, for the audits and for what is in use.
package stored

import (
	"context"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"upfront.dev/upfront/internal/finding"
	"upfront.dev/upfront/webhooks/facts"
	"upfront.dev/upfront/webhooks/pipeline"
)

// Object is a stored object, with what it is judged by.
type Object struct {
	*unstructured.Unstructured

	Guards []*pipeline.Guard
	Scope  pipeline.Scope
}

// Judge returns what one guard finds. An error means that its verdict is not complete.
func (o *Object) Judge(ctx context.Context, guard *pipeline.Guard, source facts.Source) (finding.List, error) {
	return (&pipeline.Pipeline{Facts: source}).Judge(ctx, o.request(guard))
}

// Gather only asks source for the facts that one guard needs.
func (o *Object) Gather(ctx context.Context, guard *pipeline.Guard, source facts.Source) error {
	return (&pipeline.Pipeline{Facts: source}).Gather(ctx, o.request(guard))
}

// Selected returns those of its guards that match it. They are not complete if its namespace's labels are unknown.
func (o *Object) Selected(ctx context.Context, source facts.Source) (_ []*pipeline.Guard, complete bool, _ error) {
	request := o.request(nil)
	request.Guards = o.Guards
	return (&pipeline.Pipeline{Facts: source}).Selects(ctx, request)
}

func (o *Object) request(guard *pipeline.Guard) pipeline.Request {
	request := o.Scope.Request(guard)
	request.Object = o.Unstructured
	return request
}

// Covers reports whether the name of a namespace leaves any of guards to judge its objects.
func Covers(guards []*pipeline.Guard, namespace string) bool {
	return slices.ContainsFunc(guards, func(g *pipeline.Guard) bool { return !g.Match.Excludes(namespace) })
}
