package audit

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	openreports "github.com/openreports/reports-api/apis/openreports.io/v1alpha1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/tools/cache"

	"upfront.dev/upfront/webhooks/stored"
)

// The two keep a report under half of what etcd takes.
const (
	maxResults = 500
	maxMessage = 1000
)

// listing is what a namespace's report should say.
type listing struct {
	results []openreports.ReportResult
	totals  counter[openreports.Result]
}

func (l listing) summary() openreports.ReportSummary {
	return openreports.ReportSummary{Fail: l.totals[fail], Warn: l.totals[warn], Skip: l.totals[skip]}
}

// listing returns a namespace's violations. Those that the old report has, and that have not been judged
// yet, as after a restart, are taken over from it. It is not ok before the auditor knows its policies.
func (a *Auditor) listing(namespace string, old *openreports.Report) (l listing, ok bool) {
	a.mu.Lock()
	if a.statuses == nil {
		a.mu.Unlock()
		return l, false
	}
	found := a.carriedOver(namespace, old.Results)
	carried := slices.Collect(maps.Keys(found))
	maps.Copy(found, a.results.byNamespace[namespace])
	l.totals = counter[openreports.Result]{}
	for _, v := range found {
		for of, count := range v.byRule {
			l.totals.add(of.result, count)
		}
	}
	// What the old report counts without listing it may be among what is still to be judged.
	before := old.Summary
	counted := l.totals[fail] + l.totals[warn] + l.totals[skip]
	recounting := before.Fail+before.Warn+before.Skip > max(counted, len(old.Results)) && a.unfinished(namespace)
	if recounting {
		for result, count := range map[openreports.Result]int{fail: before.Fail, warn: before.Warn, skip: before.Skip} {
			l.totals.add(result, max(count-l.totals[result], 0))
		}
	}
	delete(a.provisional, namespace)
	if recounting || len(carried) > 0 {
		a.provisional[namespace] = func() bool {
			return slices.ContainsFunc(carried, a.hasVerdict) || (recounting && !a.unfinished(namespace))
		}
	}
	a.mu.Unlock()

	tasks := slices.SortedFunc(maps.Keys(found), compareTasks)
	for _, result := range gravestFirst {
		l.results = append(l.results, choose(tasks, found, result, maxResults-len(l.results))...)
	}
	return l, true
}

// carriedOver and hasVerdict need the lock.
func (a *Auditor) carriedOver(namespace string, old []openreports.ReportResult) map[stored.Task]*violations {
	carried := map[stored.Task]*violations{}
	for _, result := range old {
		if len(result.Subjects) != 1 {
			continue
		}
		object := result.Subjects[0]
		name := cache.NewObjectName(namespace, object.Name)
		task := stored.Task{Policy: result.Policy, Kind: object.GroupVersionKind(), ObjectName: name}
		if !a.hasVerdict(task) {
			carried[task] = cmp.Or(carried[task], &violations{uid: object.UID, byRule: counter[outcome]{}})
			carried[task].add(violation{outcome{result.Rule, result.Result}, result.Description})
		}
	}
	return carried
}

func (a *Auditor) hasVerdict(task stored.Task) bool {
	return a.results.byNamespace[task.Namespace][task] != nil || !a.index.Awaits(task)
}

func (a *Auditor) unfinished(namespace string) bool {
	for _, kind := range a.index.State().Kinds {
		if kind.Listing && kind.Err == nil {
			return true
		}
	}
	for task := range a.index.Pending {
		if task.Namespace == namespace {
			return true
		}
	}
	return false
}

// choose lists the first violations of each policy in turn, so that one with many hides no other.
func choose(
	tasks []stored.Task, found map[stored.Task]*violations, result openreports.Result, room int,
) []openreports.ReportResult {
	byPolicy := map[string][]openreports.ReportResult{}
	for _, t := range tasks {
		for _, v := range found[t].listed {
			if v.result == result && len(byPolicy[t.Policy]) < room {
				byPolicy[t.Policy] = append(byPolicy[t.Policy], entryOf(t, found[t], v))
			}
		}
	}
	var chosen []openreports.ReportResult
	policies := slices.Sorted(maps.Keys(byPolicy))
	for i := 0; len(policies) > 0 && len(chosen) < room; i++ {
		for _, policy := range policies[:min(len(policies), room-len(chosen))] {
			chosen = append(chosen, byPolicy[policy][i])
		}
		policies = slices.DeleteFunc(policies, func(policy string) bool { return len(byPolicy[policy]) == i+1 })
	}
	slices.SortFunc(chosen, func(a, b openreports.ReportResult) int { return cmp.Compare(identity(a), identity(b)) })
	return chosen
}

func compareTasks(a, b stored.Task) int {
	if a.Kind != b.Kind {
		return cmp.Or(cmp.Compare(a.Kind.Kind, b.Kind.Kind), cmp.Compare(a.Kind.String(), b.Kind.String()))
	}
	return cmp.Compare(a.Name, b.Name)
}

func subjectOf(t stored.Task, uid types.UID) corev1.ObjectReference {
	subject := corev1.ObjectReference{Namespace: t.Namespace, Name: t.Name, UID: uid}
	subject.SetGroupVersionKind(t.Kind)
	return subject
}

func entryOf(t stored.Task, all *violations, v violation) openreports.ReportResult {
	return openreports.ReportResult{
		Source: reportName, Policy: t.Policy, Rule: strings.TrimPrefix(v.rule, t.Policy+"/"),
		Result: v.result, Description: v.description, Subjects: []corev1.ObjectReference{subjectOf(t, all.uid)},
	}
}

func identity(result openreports.ReportResult) string {
	var parts []string
	for _, object := range result.Subjects {
		parts = append(parts, object.Kind, object.Name, string(object.UID))
	}
	return strings.Join(append(parts, result.Description, result.Policy), " ")
}
