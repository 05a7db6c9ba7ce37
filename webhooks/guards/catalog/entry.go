package catalog

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"sync"

	admissionv1 "k8s.io/api/admission/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/kubernetes/scheme"
	apiregistrationv1 "k8s.io/kube-aggregator/pkg/apis/apiregistration/v1"

	"upfront.dev/upfront/api/upfront/v1alpha1"
	"upfront.dev/upfront/policies"
	"upfront.dev/upfront/policies/contract"
	"upfront.dev/upfront/policies/engine"
	"upfront.dev/upfront/webhooks/guards/declared"
	"upfront.dev/upfront/webhooks/pipeline"
	"upfront.dev/upfront/webhooks/workloads"
)

// Entry is one folder of the catalog. Each of its functions does its work when it is first called.
type Entry struct {
	Summary

	Name string
	// Policy has no modules; Source returns them.
	Policy   func() (*v1alpha1.Policy, error)
	Declared func() (*declared.Declarations, error)
	// Rego returns nil if the entry has no modules.
	Rego func() (*engine.Policy, error)
}

func newEntry(file string) *Entry {
	e := &Entry{Summary: Summary{File: file}, Name: path.Base(path.Dir(file))}
	e.Policy = sync.OnceValues(func() (*v1alpha1.Policy, error) {
		policy := &v1alpha1.Policy{}
		text, err := policies.Files.ReadFile(file)
		return policy, errors.Join(err, decode(text, policy))
	})
	e.Declared = sync.OnceValues(func() (*declared.Declarations, error) {
		policy, err := e.Policy()
		if err != nil {
			return nil, err
		}
		return compile(&policy.Spec)
	})
	e.Rego = sync.OnceValues(func() (policy *engine.Policy, err error) {
		source, err := e.Source()
		if err != nil || len(source.Modules) == 0 {
			return policy, err
		}
		return engine.Compile(source)
	})
	return e
}

// Folder is the entry's within policies.Files. It also names the entry's guards, as no Policy can be named.
func (e *Entry) Folder() string { return "catalog/" + e.Name }

// Source returns the entry's Rego, with the libraries that it uses. It may have no modules.
func (e *Entry) Source() (engine.Source, error) { return policies.Source(e.Folder()) }

// Kinds returns those that the entry matches. Of a kind's versions, the first that is served counts.
func (e *Entry) Kinds() []schema.GroupVersionKind { return declared.MatchedKinds(e.Match) }

// IsCustom reports whether a kind is of a group that Kubernetes itself does not have.
func IsCustom(kind schema.GroupVersionKind) bool {
	return !scheme.Scheme.IsGroupRegistered(kind.Group) &&
		kind.Group != apiextensionsv1.GroupName && kind.Group != apiregistrationv1.GroupName
}

// CustomKinds returns the operator's kinds that the entry matches or reads.
func (e *Entry) CustomKinds() []schema.GroupVersionKind {
	kinds := e.Kinds()
	for _, read := range e.AllReads() {
		kinds = append(kinds, read.GroupVersionKind())
	}
	return slices.DeleteFunc(kinds, func(kind schema.GroupVersionKind) bool { return !IsCustom(kind) })
}

// JudgedKinds returns those of Kinds in which it can find a fault. The others only write what rules look for.
func (e *Entry) JudgedKinds() []schema.GroupVersionKind {
	if e.HasRego() {
		return e.Kinds()
	}
	onlyWrites := func(kind schema.GroupVersionKind) bool { return !slices.Contains(e.Declaring, kind.Kind) }
	return slices.DeleteFunc(e.Kinds(), onlyWrites)
}

// AdmittedOperations returns those for which a webhook is to be called with one of the entry's kinds.
func (e *Entry) AdmittedOperations(kind string) []admissionv1.Operation {
	switch {
	case slices.Contains(e.NotAtApply, kind):
		return nil
	case e.Operations[kind] != nil:
		return e.Operations[kind]
	}
	return []admissionv1.Operation{admissionv1.Create, admissionv1.Update}
}

// JudgesWrites reports whether the entry judges a kind's objects when they are applied.
func (e *Entry) JudgesWrites(kind string) bool {
	return slices.Contains(e.AdmittedOperations(kind), admissionv1.Create)
}

// AllReads returns what its Rego and its declarations read.
func (e *Entry) AllReads() []contract.ObjectsNeed { return slices.Concat(e.Reads, e.DeclaredReads) }

// HasRego reports whether the entry has any module.
func (e *Entry) HasRego() bool {
	modules, _ := fs.Glob(policies.Files, e.Folder()+"/*.rego") // The pattern is well formed.
	return len(modules) > 0
}

// Workload returns the kind as one of Kubernetes' workloads, if it is one and the entry judges its pod.
func (e *Entry) Workload(kind schema.GroupVersionKind) (workloads.Kind, bool) {
	workload, isWorkload := workloads.Lookup(kind)
	return workload, isWorkload && slices.Contains(e.WithPods, kind.Kind)
}

// listsBeside returns the watched reads of the kinds that OnlyBeside has for a kind.
func (e *Entry) listsBeside(kind string) (lists []contract.ObjectsNeed) {
	for _, read := range e.Reads {
		if read.Fields != nil && slices.Contains(e.OnlyBeside[kind], read.Kind) {
			read.Reference = true
			lists = append(lists, read)
		}
	}
	return lists
}

// Guard returns what judges one of the entry's kinds, in every namespace, and refuses.
func (e *Entry) Guard(kind schema.GroupVersionKind) (*pipeline.Guard, error) {
	rego, regoErr := e.Rego()
	declarations, err := e.Declared()
	if err := errors.Join(regoErr, err); err != nil {
		return nil, fmt.Errorf("compiling %s: %w", e.Folder(), err)
	}
	rules, err := declarations.Rules(kind)
	if rego != nil {
		rules = pipeline.Join(pipeline.Rego(rego), rules)
	}
	guard := &pipeline.Guard{
		Name: e.Folder(),
		Match: pipeline.Match{
			Kind: kind, Operations: e.Operations[kind.Kind], AdmissionOnly: slices.Contains(e.NotInAudit, kind.Kind),
			SkipDependents: true, ReadsStatus: slices.Contains(e.Statuses, kind.Kind), Fields: e.OnlyWith[kind.Kind],
			Beside: e.listsBeside(kind.Kind),
		},
		Rules:   rules,
		Mode:    pipeline.Mode{Webhook: pipeline.WebhookCatalog, FailOpen: true},
		Waivers: []pipeline.Step{pipeline.Ratchet},
	}
	if workload, hasPod := e.Workload(kind); hasPod {
		guard.Waivers = append(guard.Waivers, workload.Rollback)
		guard.Hooks.Rehearse = workload.Rehearse
	}
	return guard, err
}
