package audit

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	openreports "github.com/openreports/reports-api/apis/openreports.io/v1alpha1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// The two keep a report under half of what etcd takes.
const (
	maxResults = 500
	maxMessage = 1000
)

// listing is what a namespace's report should say.
type listing struct {
	results []openreports.ReportResult
	total   int
}

// listing returns a namespace's violations. Those that the stored report has, and that have not been judged
// yet, as after a restart, are taken over from it. It is not ok before the auditor knows its policies.
func (a *Auditor) listing(namespace string, stored *openreports.Report) (l listing, ok bool) {
	a.mu.Lock()
	if a.watches == nil {
		a.mu.Unlock()
		return l, false
	}
	found := map[task]*violations{}
	if results := a.results.namespaces[namespace]; results != nil {
		found, l.total = maps.Clone(results.tasks), results.total
	}
	carried := a.carriedOver(namespace, stored.Results)
	for t, v := range carried {
		found[t], l.total = v, l.total+len(v.listed)
	}
	// What the stored report counts without listing it may be among what is still to be judged.
	recounting := stored.Summary.Fail > max(l.total, len(stored.Results)) && a.unfinished(namespace)
	if a.reporter.provisional.Delete(namespace); recounting || len(carried) > 0 {
		a.reporter.provisional.Insert(namespace)
	}
	a.mu.Unlock()

	if recounting {
		l.total = stored.Summary.Fail
	}
	l.results = choose(found)
	return l, true
}

// carriedOver, awaitsVerdict and unfinished need the lock.
func (a *Auditor) carriedOver(namespace string, stored []openreports.ReportResult) map[task]*violations {
	carried := map[task]*violations{}
	for _, result := range stored {
		if len(result.Subjects) != 1 {
			continue
		}
		object := result.Subjects[0]
		t := task{result.Policy, schema.FromAPIVersionAndKind(object.APIVersion, object.Kind), client.ObjectKey{Namespace: namespace, Name: object.Name}}
		if !a.awaitsVerdict(t) {
			continue
		}
		if carried[t] == nil {
			carried[t] = &violations{uid: object.UID}
		}
		carried[t].listed = append(carried[t].listed, violation{result.Rule, result.Description})
	}
	return carried
}

func (a *Auditor) awaitsVerdict(t task) bool {
	w := a.watches[t.kind]
	if w == nil {
		return a.isUnseen(t.kind, t.policy)
	}
	_, isDue := a.due[t.key.Namespace][t]
	_, failed := a.results.failures[t.policy][t]
	return w.guards[t.policy] != nil && a.results.get(t) == nil && (isDue || failed || !w.synced)
}

func (a *Auditor) unfinished(namespace string) bool {
	for _, w := range a.watches {
		if !w.synced && w.failure == "" {
			return true
		}
	}
	return len(a.due[namespace]) > 0
}

// choose lists the first violations of each policy in turn, so that one with many hides no other.
func choose(found map[task]*violations) []openreports.ReportResult {
	byPolicy := map[string][]openreports.ReportResult{}
	for _, t := range slices.SortedFunc(maps.Keys(found), compareTasks) {
		for _, v := range found[t].listed {
			if len(byPolicy[t.policy]) < maxResults {
				byPolicy[t.policy] = append(byPolicy[t.policy], resultOf(t, found[t], v))
			}
		}
	}
	var chosen []openreports.ReportResult
	policies := slices.Sorted(maps.Keys(byPolicy))
	for i := 0; len(policies) > 0 && len(chosen) < maxResults; i++ {
		for _, policy := range policies[:min(len(policies), maxResults-len(chosen))] {
			chosen = append(chosen, byPolicy[policy][i])
		}
		policies = slices.DeleteFunc(policies, func(policy string) bool { return len(byPolicy[policy]) == i+1 })
	}
	slices.SortFunc(chosen, func(a, b openreports.ReportResult) int { return cmp.Compare(identity(a), identity(b)) })
	return chosen
}

func compareTasks(a, b task) int {
	if a.kind != b.kind {
		return cmp.Or(cmp.Compare(a.kind.Kind, b.kind.Kind), cmp.Compare(a.kind.String(), b.kind.String()))
	}
	return cmp.Compare(a.key.Name, b.key.Name)
}

func resultOf(t task, all *violations, v violation) openreports.ReportResult {
	return openreports.ReportResult{
		Source: reportName, Policy: t.policy, Rule: strings.TrimPrefix(v.rule, t.policy+"/"), Result: "fail", Description: v.description,
		Subjects: []corev1.ObjectReference{{
			APIVersion: t.kind.GroupVersion().String(), Kind: t.kind.Kind, Namespace: t.key.Namespace, Name: t.key.Name, UID: all.uid,
		}},
	}
}

func identity(result openreports.ReportResult) string {
	var parts []string
	for _, object := range result.Subjects {
		parts = append(parts, object.Kind, object.Name, string(object.UID))
	}
	return strings.Join(append(parts, result.Description, result.Policy), " ")
}
