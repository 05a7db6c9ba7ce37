package audit

import (
	"maps"
	"reflect"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"

	"upfront.dev/upfront/internal/finding"
	"upfront.dev/upfront/internal/metrics"
)

// violations are what one policy has found in one object.
type violations struct {
	uid types.UID
	// listed has as many as a report could show, and counts has all, by rule.
	listed []violation
	counts map[string]int
}

type violation struct{ rule, description string }

func newViolations(uid types.UID, faults finding.List) *violations {
	if len(faults) == 0 {
		return nil
	}
	v := &violations{uid: uid, counts: map[string]int{}}
	for _, f := range faults {
		if v.counts[f.Rule]++; len(v.listed) < maxResults {
			text := f.String()
			v.listed = append(v.listed, violation{f.Rule, strings.ToValidUTF8(text[:min(len(text), maxMessage)], "")})
		}
	}
	return v
}

type failure struct {
	message  string
	attempts int
}

// results holds only the tasks that have found something, or have failed. Its sums are
// kept up to date, so that a result costs the same however many there are.
type results struct {
	namespaces map[string]*namespaceResults
	// failures are by policy.
	failures        map[string]map[task]failure
	failuresChanged bool
	// byPolicy counts the violations, and recounted has the policies whose number may not have been told yet.
	byPolicy  map[string]int
	recounted sets.Set[string]
	// exported mirrors the metric, by its labels.
	exported map[[2]string]int
}

type namespaceResults struct {
	tasks map[task]*violations
	total int
}

func (r *results) get(t task) *violations {
	if namespace := r.namespaces[t.key.Namespace]; namespace != nil {
		return namespace.tasks[t]
	}
	return nil
}

// set records a task's outcome, and reports whether its violations have changed.
func (r *results) set(t task, found *violations, failed string) (changed bool) {
	if r.namespaces == nil {
		r.namespaces, r.failures, r.exported = map[string]*namespaceResults{}, map[string]map[task]failure{}, map[[2]string]int{}
	}
	r.setFailure(t, failed)
	before := r.get(t)
	if reflect.DeepEqual(before, found) {
		return false
	}
	namespace := r.namespaces[t.key.Namespace]
	if namespace == nil {
		namespace = &namespaceResults{tasks: map[task]*violations{}}
		r.namespaces[t.key.Namespace] = namespace
	}
	difference := r.count(t, found, +1) + r.count(t, before, -1)
	namespace.total += difference
	r.recount(t.policy, difference)
	if namespace.tasks[t] = found; found == nil {
		delete(namespace.tasks, t)
	}
	if len(namespace.tasks) == 0 {
		delete(r.namespaces, t.key.Namespace)
	}
	return true
}

func (r *results) recount(policy string, difference int) {
	if r.byPolicy == nil {
		r.byPolicy, r.recounted = map[string]int{}, sets.New[string]()
	}
	if r.byPolicy[policy] += difference; r.byPolicy[policy] == 0 {
		delete(r.byPolicy, policy)
	}
	r.recounted.Insert(policy)
}

func (r *results) setFailure(t task, message string) {
	before := r.failures[t.policy][t]
	r.failuresChanged = r.failuresChanged || before.message != message
	if message == "" {
		if delete(r.failures[t.policy], t); len(r.failures[t.policy]) == 0 {
			delete(r.failures, t.policy)
		}
		return
	}
	if r.failures[t.policy] == nil {
		r.failures[t.policy] = map[task]failure{}
	}
	r.failures[t.policy][t] = failure{message, before.attempts + 1}
}

// count adds violations to the metric, or takes them from it, and returns the difference.
func (r *results) count(t task, v *violations, sign int) (difference int) {
	if v == nil {
		return 0
	}
	for rule, count := range v.counts {
		labels := [2]string{t.kind.Kind, rule}
		if r.exported[labels] += sign * count; r.exported[labels] == 0 {
			delete(r.exported, labels)
			metrics.AuditFailures.DeleteLabelValues(labels[:]...)
		} else {
			metrics.AuditFailures.WithLabelValues(labels[:]...).Set(float64(r.exported[labels]))
		}
		difference += sign * count
	}
	return difference
}

// tasks returns those of a kind that have violations or a failure.
func (r *results) tasks(kind schema.GroupVersionKind) (tasks []task) {
	add := func(t task) bool {
		if t.kind == kind {
			tasks = append(tasks, t)
		}
		return true
	}
	for _, namespace := range r.namespaces {
		maps.Keys(namespace.tasks)(add)
	}
	for _, failures := range r.failures {
		maps.Keys(failures)(add)
	}
	return tasks
}
