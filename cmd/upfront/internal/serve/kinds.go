package serve

import (
	"context"
	"fmt"
	"slices"

	openreports "github.com/openreports/reports-api/apis/openreports.io/v1alpha1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"upfront.dev/upfront/cmd/upfront/builtin"
	"upfront.dev/upfront/cmd/upfront/internal/serve/crds"
	"upfront.dev/upfront/internal/discovery"
	"upfront.dev/upfront/internal/keyring"
	"upfront.dev/upfront/internal/metrics"
	"upfront.dev/upfront/webhooks/guards"
	"upfront.dev/upfront/webhooks/pipeline"
)

// installOwnCRDs installs those that belong to no built-in kind.
func installOwnCRDs(ctx context.Context, live client.Client, options Options) error {
	// Nobody else has a claim to this group.
	groups := []crds.Group{{Name: guards.PolicyKind.Group, Install: options.InstallCRDs, Takeover: true}}
	if options.AuditInterval > 0 && options.InstallOpenReports {
		// Another tool's do just as well.
		groups = append(groups, crds.Group{Name: openreports.SchemeGroupVersion.Group, Install: options.InstallCRDs})
	}
	for _, group := range groups {
		if _, err := group.Ensure(ctx, live); err != nil {
			return err
		}
	}
	return nil
}

// kinds sets up the built-in kinds.
type kinds struct {
	mgr     *discovery.Manager
	live    client.Client
	key     keyring.Key
	options Options
}

// add adds the controllers of the converged kinds, and returns the guards of all that are not off.
func (k kinds) add(ctx context.Context) (guards []guards.Builtin, err error) {
	for _, kind := range builtin.Kinds {
		switch k.options.Modes[kind.Name()] {
		case modeGuard:
			guards = append(guards, kind.Builtin(false))
		case modeConverge:
			guard, err := k.converge(ctx, kind)
			if err != nil {
				return nil, fmt.Errorf("setting up %s: %w", kind.Name(), err)
			}
			guards = append(guards, guard)
		}
	}
	return guards, nil
}

// converge converges a kind for as long as its CRDs are upfront's, and from then on only guards it.
// Another operator's CRD means that its children are that operator's.
func (k kinds) converge(ctx context.Context, kind builtin.Kind) (guards.Builtin, error) {
	guarded, converged := kind.Builtin(false), kind.Builtin(true)
	isForeign := metrics.ForeignCRDs.WithLabelValues(kind.Name())
	report := func(crd string) {
		isForeign.Set(1)
		k.mgr.GetLogger().Error(nil, "The kind is only guarded, since a CRD of it is another operator's; set its mode to "+
			"guard, or read docs/guides/takeover.md and set its takeover to true", "kind", kind.Name(), "crd", crd)
	}
	group := crds.Group{
		Name: kind.GroupVersionKind().Group, Install: k.options.InstallCRDs,
		Takeover: slices.Contains(k.options.Takeover, kind.Name()),
	}
	foreign, err := group.Ensure(ctx, k.live)
	if err != nil {
		return guarded, err
	}
	if foreign != "" {
		report(foreign)
		return guarded, nil
	}

	owned, lose := context.WithCancel(context.WithoutCancel(ctx))
	err = group.Watch(k.mgr, func(crd string) {
		if owned.Err() == nil {
			lose()
			report(crd)
		}
	})
	if err != nil {
		return guarded, err
	}
	current := converged
	current.Guard = func() (*pipeline.Guard, error) {
		if owned.Err() != nil {
			return guarded.Guard()
		}
		return converged.Guard()
	}
	mgr := &discovery.Manager{Manager: stoppable{k.mgr, owned}, Kinds: k.mgr.Kinds}
	return current, kind.Setup(ctx, mgr, k.key)
}

// stoppable is a manager whose controllers run on the leader, and stop when a context ends.
type stoppable struct {
	manager.Manager

	until context.Context
}

func (s stoppable) Add(runnable manager.Runnable) error {
	if _, isController := runnable.(controller.Controller); !isController {
		return s.Manager.Add(runnable)
	}
	return s.Manager.Add(manager.RunnableFunc(func(ctx context.Context) error {
		ctx, stop := context.WithCancel(ctx)
		defer stop()
		defer context.AfterFunc(s.until, stop)()
		err := runnable.Start(ctx)
		if s.until.Err() != nil {
			// An error would stop the whole manager.
			return nil
		}
		return err
	}))
}
