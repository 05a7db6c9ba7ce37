# METADATA
# title: services
# description: Services whose named ports lead nowhere.
package services

# Jobs are seldom behind a Service, and a ReplicaSet is usually a Deployment's.
serving_kinds := {"Deployment", "StatefulSet", "DaemonSet"}

ignore_field := `metadata.annotations["upfront.dev/ignore"]`

serving_fields := [
	ignore_field,
	"spec.template.spec.containers[*].ports",
	"spec.template.spec.initContainers[*].ports",
	"spec.template.spec.initContainers[*].restartPolicy",
]

needs.objects[serving] := {
	"apiVersion": "apps/v1", "kind": serving, "fields": serving_fields, "quiet": true,
	"selector": input.object.spec.selector, "labels_at": "spec.template.metadata.labels",
} if {
	input.object.kind == "Service"
	count(named_targets(input.object)) > 0
	some serving in serving_kinds
}

needs.objects.services := {
	"apiVersion": "v1", "kind": "Service", "fields": [ignore_field, "spec.type", "spec.ports"], "quiet": true,
	"selects": input.object.spec.template.metadata.labels,
} if {
	input.object.kind in serving_kinds

	# An audit tells the Service.
	not input.stored
}

# A Service's ports whose target is a name, by position.
named_targets(service) := {i: port |
	count(service.spec.selector) > 0
	object.get(service.spec, "type", "") != "ExternalName"
	some i, port in service.spec.ports
	is_string(port.targetPort)
}

# Of the init containers, only sidecars serve.
offered_ports(workload) := {[port.name, object.get(port, "protocol", "TCP")] |
	some field in ["containers", "initContainers"]
	some container in workload.spec.template.spec[field]
	serves(field, container)
	some port in container.ports
}

serves("containers", _)

serves("initContainers", container) if container.restartPolicy == "Always"

unmet_targets(service, workload) := {i: port |
	some i, port in named_targets(service)
	not [port.targetPort, object.get(port, "protocol", "TCP")] in offered_ports(workload)
}

# Either side's annotation silences both. upfront sees to the judged object's own.
ignores(other) if "target-port" in regex.split(`[\s,]+`, other.metadata.annotations["upfront.dev/ignore"])

# METADATA
# title: A Service's named targetPort is a port of each workload that it selects
# description: Pods without that name and protocol get no traffic on the port. Whichever of the two is applied second is told.
# entrypoint: true
# custom:
#   fix: Make the two names agree.
warn["target-port"] contains {
	"path": ["spec", "ports", i, "targetPort"],
	"message": sprintf("%s %q, which this selects, has %s", [serving, workload.metadata.name, no_such_port(port)]),
	"hint": "name one of its ports, or give the number",
	"subject": {"kind": serving, "name": workload.metadata.name},
	"did_you_mean": {"word": port.targetPort, "choices": {offer[0] | some offer in offered_ports(workload)} - {port.targetPort}},
} if {
	some serving in serving_kinds
	some workload in input.facts.objects[serving].items
	not ignores(workload)
	some i, port in unmet_targets(input.object, workload)
}

warn["target-port"] contains {
	"path": ["spec", "template", "spec", "containers"],
	"message": sprintf("the pod has %s, which Service %q targets", [no_such_port(port), service.metadata.name]),
	"hint": "give a port that name, or correct the Service",
	"subject": {"kind": "Service", "name": service.metadata.name},
} if {
	some service in input.facts.objects.services.items
	not ignores(service)
	some port in unmet_targets(service, input.object)
}

no_such_port(port) := sprintf("no %v port named %q", [object.get(port, "protocol", "TCP"), port.targetPort])
