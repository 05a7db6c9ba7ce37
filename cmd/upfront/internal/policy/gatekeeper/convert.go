package gatekeeper

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"

	"upfront.dev/upfront/api/upfront/v1alpha1"
	"upfront.dev/upfront/internal/language"
	"upfront.dev/upfront/internal/manifest"
	"upfront.dev/upfront/webhooks/guards"
	rules "upfront.dev/upfront/webhooks/guards/gatekeeper"
	"upfront.dev/upfront/webhooks/offline"
)

// Options say where Gatekeeper's objects come from, and where their Policies go.
type Options struct {
	// FromCluster says that the objects are all that a cluster has, so that what they lack does not exist.
	FromCluster bool
	// Exempt are the namespaces in which upfront matches nothing.
	Exempt []string
}

// Conversion is what has come of Gatekeeper's objects.
type Conversion struct {
	// Policies has one for each Constraint, at the Constraint's place. Admission has not judged them.
	Policies []*manifest.Object
	// Refused names what has no Policy, and Warnings what behaves otherwise in one.
	Refused, Warnings []manifest.Problem
	// Differences are further warnings, which matter only on a cluster.
	Differences []manifest.Problem
}

// Convert turns the Constraints among objects into Policies. Of what is not Gatekeeper's
// it reads Namespaces and admission configuration, which say where those were in force.
func Convert(objects []*manifest.Object, options Options) (c Conversion) {
	in := newInstallation(options)
	in.clusterWide = offline.ClusterWideKinds(objects)
	var warnings, differences, shared groupedWarnings
	var constraints []*manifest.Object
	for _, object := range objects {
		if object.GroupVersionKind().Group == constraintsGroup {
			constraints = append(constraints, object)
			continue
		}
		passedOver, err := in.read(object)
		warnings.add(passedOver, object)
		if err != nil {
			c.Refused = append(c.Refused, problem(err.Error(), object))
		}
	}
	unused := maps.Clone(in.templates)
	unjudged := sets.New[string]()
	for _, object := range constraints {
		delete(unused, object.GetKind())
		d, policy, err := in.convert(object)
		if err != nil {
			c.Refused = append(c.Refused, problem(err.Error(), object))
			continue
		}
		c.Policies = append(c.Policies, policy)
		warnings.add(d.warnings, object)
		differences.add(in.differences(d), object)
		shared.add(in.sharedDifferences(d))
		unjudged.Insert(in.unjudgedNamespaces(d)...)
	}
	for _, kind := range slices.Sorted(maps.Keys(unused)) {
		warnings.add([]string{"it has no Constraint among the inputs, so it judges nothing"}, unused[kind].object)
	}
	c.Warnings = warnings.problems()
	if ignored := in.webhook.ignored(in.namespaces); len(ignored) > 0 && len(c.Policies) > 0 {
		const format = "writes in %s stay exempt by name; the label %s exempts no further namespace"
		c.Warnings = append(c.Warnings, problem(fmt.Sprintf(format, strings.Join(ignored, ", "), ignoreLabel)))
	}
	c.Differences = append(differences.problems(), shared.problems()...)
	if len(unjudged) > 0 {
		const format = "weaker: upfront judges nothing in %s, which Gatekeeper did not exempt"
		c.Differences = append(c.Differences, problem(fmt.Sprintf(format, strings.Join(sets.List(unjudged), ", "))))
	}
	return c
}

// draft is a Policy in the making, and what it is made of.
type draft struct {
	*v1alpha1.Policy

	constraint *constraint
	target     target
	rego       regoUsage
	warnings   []string
}

func (d *draft) warn(messages ...string) { d.warnings = append(d.warnings, messages...) }

func (d *draft) judges(operation string) bool {
	listed := d.Spec.Match.Operations
	return slices.Contains(listed, operation) || (len(listed) == 0 && operation != opDelete)
}

// matches reports whether one of the Policy's kinds, which may be a wildcard, passes test.
func (d *draft) matches(test func(schema.GroupKind) bool) bool {
	return slices.ContainsFunc(d.Spec.Match.Kinds, func(k v1alpha1.Kind) bool { return test(toGVK(k).GroupKind()) })
}

// convert returns a Constraint's Policy for a cluster.
func (in *installation) convert(object *manifest.Object) (*draft, *manifest.Object, error) {
	d, err := in.draftOf(object)
	if err != nil {
		return nil, nil, err
	}
	kept, dropped := matchable(d.Spec.Match.Kinds)
	if len(kept) == 0 {
		return nil, nil, errors.New(strings.Join(dropped, "; "))
	}
	d.Spec.Match.Kinds = kept
	d.warn(dropped...)
	d.Spec.Gatekeeper.Inventory, err = inventoryKinds(&d.Spec, in.templates[object.GetKind()], in.synced)
	if err != nil {
		return nil, nil, err
	}
	in.setOperations(d)
	in.exclude(&d.Spec)
	content, err := runtime.DefaultUnstructuredConverter.ToUnstructured(d.Policy)
	return d, manifest.Derived(&unstructured.Unstructured{Object: content}, placeOf(object)), err
}

// draftOf returns as much of a Constraint's Policy as gator knows of.
func (in *installation) draftOf(object *manifest.Object) (*draft, error) {
	c, err := decode[constraint](object)
	t := in.templates[object.GetKind()]
	if err != nil {
		return nil, err
	} else if t == nil {
		return nil, errors.New("its ConstraintTemplate is not among the inputs")
	}
	code, source, err := t.rego()
	if err != nil {
		return nil, err
	} else if len(code.operations()) == 0 {
		return nil, errOnlyConnect
	}
	d := &draft{constraint: c, target: code, Policy: &v1alpha1.Policy{
		TypeMeta: metav1.TypeMeta{APIVersion: v1alpha1.GroupVersion.String(), Kind: guards.PolicyKind.Kind},
		// Constraints of different kinds may share a name.
		ObjectMeta: metav1.ObjectMeta{Name: strings.ToLower(c.Kind) + "-" + c.Name},
		Spec: v1alpha1.PolicySpec{
			Gatekeeper: &v1alpha1.Gatekeeper{Kind: c.Kind, RegoVersion: cmp.Or(source.Version, "v0")},
			Modules:    map[string]string{rules.MainModule: source.Rego},
		},
	}}
	for i, lib := range source.Libs {
		d.Spec.Modules[fmt.Sprintf("lib_%d.rego", i)] = lib
	}
	var matchErr error
	d.Spec.Match, d.warnings, matchErr = c.Spec.Match.convert()
	in.setMode(d)
	parameters, isObject := c.Spec.Parameters.(map[string]any)
	if !isObject && c.Spec.Parameters != nil {
		return nil, errors.New("its parameters must be an object")
	}
	pruned, err := setParameters(&d.Spec, t, parameters)
	d.warn(pruned...)
	d.rego = analyzeRego(&d.Spec)
	return d, cmp.Or(err, matchErr)
}

func (t *template) rego() (target, regoSource, error) {
	const admission = "admission.k8s.gatekeeper.sh"
	if len(t.Spec.Targets) != 1 || t.Spec.Targets[0].Target != admission {
		return target{}, regoSource{}, fmt.Errorf("its template must have the one target %s", admission)
	}
	only := t.Spec.Targets[0]
	if only.Rego != "" {
		return only, regoSource{Rego: only.Rego, Libs: only.Libs}, nil
	}
	for _, code := range only.Code {
		if code.Engine == "Rego" {
			return only, code.Source.regoSource, nil
		}
	}
	if len(only.Code) > 0 {
		return only, regoSource{},
			errors.New("its template has only CEL, which upfront does not run; use a ValidatingAdmissionPolicy")
	}
	return only, regoSource{}, errors.New("its template has no Rego")
}

// groupedWarnings says each thing once, however many objects it holds for.
type groupedWarnings struct {
	messages []string
	objects  map[string][]*manifest.Object
}

// add takes no object for what holds for all of the installation.
func (w *groupedWarnings) add(messages []string, objects ...*manifest.Object) {
	if w.objects == nil {
		w.objects = map[string][]*manifest.Object{}
	}
	for _, message := range messages {
		if _, known := w.objects[message]; !known {
			w.messages = append(w.messages, message)
		}
		w.objects[message] = append(w.objects[message], objects...)
	}
}

func (w *groupedWarnings) problems() (problems []manifest.Problem) {
	for _, message := range w.messages {
		problems = append(problems, problem(message, w.objects[message]...))
	}
	return problems
}

// problem names all the objects, and stands at the first.
func problem(message string, objects ...*manifest.Object) manifest.Problem {
	if len(objects) == 0 {
		return manifest.Problem{Message: message}
	}
	var names []string
	for _, object := range objects {
		names = append(names, fmt.Sprintf("%s %q", object.GetKind(), object.GetName()))
	}
	return manifest.Problem{Place: placeOf(objects[0]), Message: strings.Join(names, ", ") + ": " + message}
}

func placeOf(object *manifest.Object) manifest.Place { return object.Locate(nil, language.Position{}) }
