package greptimedbstandalone

import data.lib.constraints
import data.lib.labels
import data.lib.pods

deny["pod-invalid"] contains finding if {
	some container in containers
	some finding in pods.setting_faults(container)
}

deny["pod-invalid"] contains finding if {
	annotations := spec.base.annotations
	named := {"standalone"} | {container.value.name | some container in other_containers}
	some finding in pods.annotation_faults(["spec", "base", "annotations"], annotations, named)
}

deny["pod-invalid"] contains finding if {
	some container in containers
	object.get(container.value, "lifecycle", object.get(container.value, ["resources", "claims"], false))
	some finding in pods.unmet_faults(container, spec.base)
}

deny["pod-invalid"] contains finding if {
	some role, disk in disks
	object.filter(disk, ["annotations", "storageClassName"]) != {}
	not disks.data.useEmptyDir # regal ignore:non-loop-expression
	some finding in union({
		labels.annotation_faults(disk_field(role, "annotations"), object.get(disk, "annotations", {})),
		constraints.faults({"path": disk_fields[role], "value": disk}, claim_table),
	})
}

deny["service-invalid"] contains finding if {
	some finding in labels.annotation_faults(["spec", "service", "annotations"], spec.service.annotations)
}

claim_table := constraints.table({"storageClassName": {"form": "dns-subdomain"}})
