package audit

import (
	"reflect"
	"slices"

	openreports "github.com/openreports/reports-api/apis/openreports.io/v1alpha1"
	"github.com/prometheus/client_golang/prometheus"
	"k8s.io/apimachinery/pkg/types"

	"upfront.dev/upfront/internal/conditions"
	"upfront.dev/upfront/internal/finding"
	"upfront.dev/upfront/internal/metrics"
	"upfront.dev/upfront/webhooks/stored"
)

// A report's words for an error, a warning, and a finding that is waived or silenced.
const (
	fail openreports.Result = "fail"
	warn openreports.Result = "warn"
	skip openreports.Result = "skip"
)

// gravestFirst is the order in which results get the room in a report.
var gravestFirst = []openreports.Result{fail, warn, skip}

var gauges = map[openreports.Result]*prometheus.GaugeVec{
	fail: metrics.AuditFailures, warn: metrics.AuditWarnings, skip: metrics.AuditSkipped,
}

func resultOf(f finding.Finding) openreports.Result {
	switch {
	case f.Waiver != "":
		return skip
	case f.Severity == finding.Error:
		return fail
	}
	return warn
}

// violations are what one policy has found in one object.
type violations struct {
	uid types.UID
	// listed has as many as a report could show, and byRule counts all.
	listed []violation
	byRule counter[outcome]
}

type violation struct {
	outcome

	description string
}

type outcome struct {
	rule   string
	result openreports.Result
}

// newViolations leaves out what could not be checked, which is no fault of the object. It is nil if nothing is left.
func newViolations(uid types.UID, findings finding.List) *violations {
	v := &violations{uid: uid, byRule: counter[outcome]{}}
	for _, result := range gravestFirst {
		for _, f := range findings {
			if f.Unknown == "" && resultOf(f) == result {
				v.add(violation{outcome{f.Rule, result}, conditions.Truncate(f.String(), maxMessage)})
			}
		}
	}
	if len(v.listed) == 0 {
		return nil
	}
	return v
}

func (v *violations) add(one violation) {
	v.byRule[one.outcome]++
	if len(v.listed) < maxResults {
		v.listed = append(v.listed, one)
	}
}

// fails may be called on nil.
func (v *violations) fails() bool {
	return v != nil && slices.ContainsFunc(v.listed, func(one violation) bool { return one.result == fail })
}

func (v *violations) isRehearsed() bool {
	return slices.ContainsFunc(v.listed, func(one violation) bool {
		return slices.Contains(finding.RehearsalRules, one.rule) && one.result != skip
	})
}

// counter has no zeros.
type counter[K comparable] map[K]int

func (c counter[K]) add(key K, n int) {
	c[key] += n
	if c[key] == 0 {
		delete(c, key)
	}
}

// results holds only the tasks that have found something. Its sums are kept
// up to date, so that a result costs the same however many there are.
type results struct {
	byNamespace map[string]map[stored.Task]*violations
	// byPolicy counts only what fails.
	byPolicy counter[string]
	// bySeries mirrors the metrics.
	bySeries counter[series]
}

type series struct {
	outcome

	kind string
}

// set records a task's violations, and reports whether they have changed.
func (r *results) set(task stored.Task, found *violations) (changed bool) {
	tasks := r.byNamespace[task.Namespace]
	if reflect.DeepEqual(tasks[task], found) {
		return false
	}
	r.count(task, found, +1)
	r.count(task, tasks[task], -1)
	switch {
	case tasks == nil:
		r.byNamespace[task.Namespace] = map[stored.Task]*violations{task: found}
	case found != nil:
		tasks[task] = found
	case len(tasks) > 1:
		delete(tasks, task)
	default:
		delete(r.byNamespace, task.Namespace)
	}
	return true
}

// count adds violations to the sums and the metrics, or takes them away.
func (r *results) count(task stored.Task, v *violations, sign int) {
	if v == nil {
		return
	}
	for of, count := range v.byRule {
		if of.result == fail {
			r.byPolicy.add(task.Policy, sign*count)
		}
		s := series{of, task.Kind.Kind}
		r.bySeries.add(s, sign*count)
		if r.bySeries[s] == 0 {
			gauges[s.result].DeleteLabelValues(s.kind, s.rule)
		} else {
			gauges[s.result].WithLabelValues(s.kind, s.rule).Set(float64(r.bySeries[s]))
		}
	}
}
