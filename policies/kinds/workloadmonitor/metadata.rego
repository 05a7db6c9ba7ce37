package workloadmonitor

monitor_label := "workloads.cozystack.io/monitor"

# METADATA
# title: The name fits a label value
# description: Every Workload carries its monitor's name in a label, so none could be written.
# custom:
#   fix: Shorten the name to 63 characters.
#   waivable: false
deny["name-too-long"] contains {
	"path": ["metadata", "name"],
	"message": sprintf("has %d characters, and the label on its Workloads has room for 63", [length]),
} if {
	length := count(input.object.metadata.name)
	length > 63
}

# METADATA
# title: The monitor does not carry the label that names monitors
# description: On a Workload that label always holds the monitor's name.
# custom:
#   fix: Remove the label.
warn["reserved-label"] contains {
	"path": ["metadata", "labels", monitor_label],
	"message": "is reserved, and is not copied to Workloads",
} if {
	input.object.metadata.labels[monitor_label]
}
