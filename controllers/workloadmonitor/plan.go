package workloadmonitor

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"upfront.dev/upfront/api/cozystack/v1alpha1"
)

type action string

const (
	leave  action = ""
	create action = "create"
	update action = "update"
	remove action = "delete"
)

// step is what one record needs.
type step struct {
	action action
	// record may share memory with the cache.
	record *v1alpha1.Workload
	// unrecorded is the source whose record's name a foreign Workload has, or nil.
	unrecorded *sourceObject
	// ignored is usage's.
	ignored error
}

// plan is pure. source and stored are nil where there is no such object.
func plan(all monitors, source *sourceObject, stored *v1alpha1.Workload) step {
	if stored != nil && awaitsAdmission(all, source, stored) {
		return step{}
	}
	var monitor *v1alpha1.WorkloadMonitor
	if source != nil && source.recordable() {
		monitor = all.bestMatch(source.GetLabels())
	}
	switch {
	case monitor == nil && stored != nil && stored.DeletionTimestamp == nil && isOurs(stored):
		return step{action: remove, record: stored}
	case monitor == nil || collectsDependents(source):
		return step{}
	case stored != nil && !isOurs(stored) && !adoptable(all, source, stored):
		return step{unrecorded: source}
	}

	used := usageOf(source.Object)
	next := step{record: render(monitor, source, used, stored), ignored: used.ignored}
	if stored == nil {
		next.action = create
	} else if !sameRecord(stored, next.record) {
		next.action = update
	}
	return next
}

// awaitsAdmission reports whether the record is that of a monitor which is not admitted.
// A record that names no monitor is taken for that of any which selects its source,
// unless an admitted one does.
func awaitsAdmission(all monitors, source *sourceObject, stored *v1alpha1.Workload) bool {
	if name, labelled := stored.Labels[monitorLabel]; labelled {
		return all.anyUnadmitted(func(m *storedMonitor) bool { return m.name == name })
	}
	return source != nil && all.bestMatch(source.GetLabels()) == nil &&
		all.anyUnadmitted(func(m *storedMonitor) bool { return m.selects(source.GetLabels()) })
}

// collectsDependents reports whether the garbage collector is deleting or releasing the
// source's record. Restoring it would hold up the source's deletion.
func collectsDependents(source *sourceObject) bool {
	return source.GetDeletionTimestamp() != nil &&
		(controllerutil.ContainsFinalizer(source, metav1.FinalizerDeleteDependents) ||
			controllerutil.ContainsFinalizer(source, metav1.FinalizerOrphanDependents))
}
