# METADATA
# title: WorkloadMonitor
# description: What a monitor must be for its Workloads to be written. No field has a default.
package workloadmonitor

import data.lib.labels

selector_path := ["spec", "selector"]

# METADATA
# title: A monitor has a selector
# description: The selector is all that says which objects to count and record.
# custom:
#   fix: List the labels of the Pods, claims and Services to monitor.
#   waivable: false
deny["selector-required"] contains {"path": selector_path, "message": "is required"} if {
	object.get(input.object, selector_path, null) == null
}

# METADATA
# title: The selector is not empty
# description: An empty selector matches the whole namespace, and so takes other applications' Workloads.
# custom:
#   fix: Add at least one label.
deny["selector-empty"] contains {
	"path": selector_path,
	"message": "is empty, and would claim every object in the namespace",
} if {
	input.object.spec.selector == {}
}

# METADATA
# title: The selector's keys are label keys
# description: No object can carry a malformed label, so the monitor would never match.
# custom:
#   fix: Use an optional DNS prefix and a slash, then up to 63 letters, digits and inner -_.
deny["selector-key"] contains finding if {
	some finding in labels.key_faults(selector_path, input.object.spec.selector)
}

# METADATA
# title: The selector's values are label values
# description: The selector is a flat map of labels. It has no lists, expressions or matchLabels.
# custom:
#   fix: Use a string of up to 63 letters, digits and inner -_.
deny["selector-value"] contains finding if {
	some finding in labels.value_faults(selector_path, input.object.spec.selector)
}
