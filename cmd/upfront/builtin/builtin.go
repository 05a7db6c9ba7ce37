// Package builtin joins each built-in kind's policy, CRD and reconciler.
package builtin

import (
	"context"
	"reflect"

	openreports "github.com/openreports/reports-api/apis/openreports.io/v1alpha1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	clientgoscheme "k8s.io/client-go/kubernetes/scheme"

	"upfront.dev/upfront/api/upfront/v1alpha1"
	"upfront.dev/upfront/controllers"
	"upfront.dev/upfront/controllers/greptimedbstandalone"
	"upfront.dev/upfront/controllers/lmcacheengine"
	"upfront.dev/upfront/controllers/persistence"
	"upfront.dev/upfront/controllers/servicepackage"
	"upfront.dev/upfront/controllers/workloadmonitor"
	"upfront.dev/upfront/internal/finding"
	"upfront.dev/upfront/internal/quantity"
	"upfront.dev/upfront/policies"
	"upfront.dev/upfront/policies/engine"
	"upfront.dev/upfront/webhooks/facts"
	"upfront.dev/upfront/webhooks/guards"
	"upfront.dev/upfront/webhooks/pipeline"
)

// Kinds are the built-in kinds.
var Kinds = []Kind{
	{greptimedbstandalone.New(), "greptimedbstandalones"},
	{lmcacheengine.New(), "lmcacheengines"},
	{workloadmonitor.New(), "workloadmonitors"},
	{servicepackage.New(), "servicepackages"},
	{persistence.New(), "persistence"},
}

// Kind is a built-in kind. Its policy is the folder of policies/kinds that has its name in lower case.
type Kind struct {
	controllers.Reconciler

	Plural string
}

// Name is the kind's name, such as GreptimeDBStandalone.
func (k Kind) Name() string { return k.GroupVersionKind().Kind }

// Policy compiles the kind's policy for an installation that converges it, or only guards it.
func (k Kind) Policy(converged bool) (*engine.Policy, error) {
	return policies.Compile(guards.KindFolder(k.Name()), map[string]any{"guard_only": !converged})
}

// Guard returns what judges the kind. Unless it is converged, its CRD and its children are another operator's.
func (k Kind) Guard(converged bool) (*pipeline.Guard, error) {
	policy, err := k.Policy(converged)
	if err != nil {
		return nil, err
	}
	guard := guards.NewBuiltinGuard(k.GroupVersionKind(), policy)
	if converged {
		guard.CRD = &pipeline.CRD{Schema: guards.ChartSchema(guard.Match.Kind, k.Plural, policy), Renderer: k.Reconciler}
	}
	// The kind's Go type decides which strings are parsed as quantities.
	scheme := runtime.NewScheme()
	if err := k.Register(scheme); err != nil {
		return nil, err
	}
	goType := scheme.AllKnownTypes()[k.GroupVersionKind()]
	guard.Hooks.Inspect = func(_ context.Context, object *unstructured.Unstructured, _ facts.Source) finding.List {
		return oversizedQuantities(object, goType)
	}
	return guard, nil
}

func oversizedQuantities(object *unstructured.Unstructured, goType reflect.Type) (findings finding.List) {
	const hint = `write it like "10Gi" or "500m"`
	for _, path := range quantity.Oversized(map[string]any{"spec": object.Object["spec"]}, goType) {
		findings = append(findings, finding.NewError(finding.RuleDocumentLimit, path, quantity.ErrOversized.Error(), hint))
	}
	return findings
}

// Scheme returns Kubernetes' types, and those that the kinds use.
func Scheme() (*runtime.Scheme, error) {
	builder := runtime.NewSchemeBuilder(clientgoscheme.AddToScheme, apiextensionsv1.AddToScheme,
		v1alpha1.AddToScheme, openreports.Install)
	for _, kind := range Kinds {
		builder.Register(kind.Register)
	}
	scheme := runtime.NewScheme()
	return scheme, builder.AddToScheme(scheme)
}

// Builtin returns the kind's guard, which is compiled when it is first needed.
func (k Kind) Builtin(converged bool) guards.Builtin {
	builtin := guards.NewBuiltin(k.GroupVersionKind(), func() (*pipeline.Guard, error) { return k.Guard(converged) })
	builtin.Plural = k.Plural
	return builtin
}

// Guards returns the guards of all built-in kinds, for an installation that converges them.
func Guards() (all []guards.Builtin) {
	for _, kind := range Kinds {
		all = append(all, kind.Builtin(true))
	}
	return all
}
