package persistence

import data.lib.labels
import data.lib.selectors
import data.lib.workloads

pod := workloads.pod(workload)

# METADATA
# title: The selector matches the pod's labels
# description: Kubernetes refuses a StatefulSet whose selector is absent, empty, malformed or selects other pods.
# custom:
#   fix: Select a label of the pod template. The instance label is added to both for you.
deny["selector-mismatch"] contains fault if some fault in selectors.faults(workload)

deny["selector-mismatch"] contains {
	"path": array.concat(workload.path, ["selector", "matchExpressions", i]),
	"message": "rules out the instance label, which differs for each node",
	"hint": "remove it",
} if {
	some i, expression in workload.value.selector.matchExpressions
	expression.key == "persistence.edge.ncr.com/instance"
	rules_out_instance(expression)
}

rules_out_instance(expression) if expression.operator == "DoesNotExist"

rules_out_instance(expression) if [expression.operator, sample_name in expression.values] in {["In", false], ["NotIn", true]}

# METADATA
# title: The number of replicas is not negative
# description: It is the number of pods on each node.
# custom:
#   fix: Use 0 or more.
deny["replicas-negative"] contains fault if some fault in workloads.replica_faults(workload)

# METADATA
# title: The template's labels are well formed
# description: Each instance has them, after substitution.
# custom:
#   fix: Correct the key or the value.
deny["label-invalid"] contains fault if {
	some fault in labels.faults(["spec", "statefulSet", "metadata", "labels"], template.value.metadata.labels)
}

# METADATA
# title: The pod template makes valid pods that can be pinned
# description: Kubernetes would refuse the instances or their pods. A nodeName would put the pods of all instances on one node.
# custom:
#   fix: Correct the field that the message names.
deny["pod-invalid"] contains fault if some fault in workloads.template_faults(workload)

deny["pod-invalid"] contains {
	"path": array.concat(pod.path, ["nodeName"]),
	"message": "would put the pods of every instance on one node",
	"hint": "remove it, and select nodes with spec.nodeSelectorTerms",
} if {
	pod.value.nodeName != ""
}

# METADATA
# title: The pod has no placement of its own
# description: It holds together with the pin, so the pods of a selected node that does not match it stay pending.
# custom:
#   fix: Move the requirement to spec.nodeSelectorTerms.
warn["own-placement"] contains {
	"path": array.concat(pod.path, field),
	"message": "may contradict the pin and leave pods pending",
	"hint": "use spec.nodeSelectorTerms",
} if {
	some field in [["nodeSelector"], ["affinity", "nodeAffinity", "requiredDuringSchedulingIgnoredDuringExecution"]]
	object.get(pod.value, field, {}) != {}
}
