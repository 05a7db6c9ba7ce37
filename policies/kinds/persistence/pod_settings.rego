package persistence

import data.lib.labels
import data.lib.workloads

deny["pod-invalid"] contains fault if some fault in workloads.setting_faults("StatefulSet", workload)

deny["label-invalid"] contains fault if {
	path := ["spec", "statefulSet", "metadata", "annotations"]
	some fault in labels.annotation_faults(path, template.value.metadata.annotations)
}
