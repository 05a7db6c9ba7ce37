package persistence

import data.lib.selectors
import data.lib.workloads

old_base := old_spec.statefulSet.metadata.name

# METADATA
# title: An update leaves alone what a StatefulSet cannot change
# description: >-
#   Kubernetes fixes the selector, serviceName, volumeClaimTemplates and podManagementPolicy
#   at creation, and instances are never re-created to force a change.
# custom:
#   fix: Keep the old value, or delete and re-create the Persistence, which keeps the claims.
deny["immutable-field"] contains {
	"path": array.concat(workload.path, [field]),
	"message": "cannot change after creation",
	"hint": "keep it as it was, or delete and re-create the Persistence",
} if {
	old_base == base
	old := {"path": workload.path, "value": substituted(old_spec).spec}

	# A stored template from which no instance could be made may be mended freely.
	selectors.faults(old) == set()
	some field in workloads.frozen_changes("StatefulSet", old.value, workload.value)
}

# METADATA
# title: An update keeps the template's name
# description: Claims are named after their instance, so instances of a new name start with empty volumes.
# custom:
#   fix: Keep the name, or move the data yourself. The old claims are not deleted.
warn.renamed contains {
	"path": name_path,
	"message": sprintf("changes from %q, so new instances start with empty volumes", [old_base]),
	"hint": "keep the name, or move the data",
} if {
	old_base != base
}
