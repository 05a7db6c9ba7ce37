package rehearsal

import (
	"context"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Client is the part of an API server that rehearsal asks. It must not cache.
type Client interface {
	client.Reader

	Create(ctx context.Context, object client.Object, options ...client.CreateOption) error
	Update(ctx context.Context, object client.Object, options ...client.UpdateOption) error
	Patch(ctx context.Context, object client.Object, patch client.Patch, options ...client.PatchOption) error
	Scheme() *runtime.Scheme
	GroupVersionKindFor(object runtime.Object) (schema.GroupVersionKind, error)
}

// dryRun is a Client that stores nothing.
type dryRun struct{ Client }

func (c dryRun) Create(ctx context.Context, object client.Object, options ...client.CreateOption) error {
	return c.Client.Create(ctx, object, append(options, client.DryRunAll)...)
}

func (c dryRun) Update(ctx context.Context, object client.Object, options ...client.UpdateOption) error {
	return c.Client.Update(ctx, object, append(options, client.DryRunAll)...)
}

func (c dryRun) Patch(
	ctx context.Context, object client.Object, patch client.Patch, options ...client.PatchOption,
) error {
	return c.Client.Patch(ctx, object, patch, append(options, client.DryRunAll)...)
}
