package servicepackage

import data.lib.workloads

deny["workload-invalid"] contains in_entry(workload, fault) if {
	some workload in typed_workloads
	some fault in workloads.setting_faults(workload.kind, workload)
}
