package audit

import (
	"reflect"
	"strings"

	"k8s.io/apimachinery/pkg/types"

	"upfront.dev/upfront/internal/finding"
	"upfront.dev/upfront/internal/metrics"
	"upfront.dev/upfront/webhooks/stored"
)

// violations are what one policy has found in one object.
type violations struct {
	uid types.UID
	// listed has as many as a report could show, and byRule counts all.
	listed []violation
	byRule counter[string]
	total  int
}

type violation struct{ rule, description string }

func newViolations(uid types.UID, faults finding.List) *violations {
	if len(faults) == 0 {
		return nil
	}
	v := &violations{uid: uid, byRule: counter[string]{}, total: len(faults)}
	for _, f := range faults {
		v.byRule[f.Rule]++
		if len(v.listed) < maxResults {
			text := f.String()
			v.listed = append(v.listed, violation{f.Rule, strings.ToValidUTF8(text[:min(len(text), maxMessage)], "")})
		}
	}
	return v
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
	byPolicy    counter[string]
	// byLabels mirrors the metric.
	byLabels counter[[2]string]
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

// count adds violations to the sums and the metric, or takes them away.
func (r *results) count(task stored.Task, v *violations, sign int) {
	if v == nil {
		return
	}
	r.byPolicy.add(task.Policy, sign*v.total)
	for rule, count := range v.byRule {
		labels := [2]string{task.Kind.Kind, rule}
		r.byLabels.add(labels, sign*count)
		if r.byLabels[labels] == 0 {
			metrics.AuditFailures.DeleteLabelValues(labels[:]...)
		} else {
			metrics.AuditFailures.WithLabelValues(labels[:]...).Set(float64(r.byLabels[labels]))
		}
	}
}
