package greptimedbstandalone

import data.lib.clashes

port_fields := ["httpPort", "rpcPort", "mysqlPort", "postgreSQLPort"]

ports[name] := setting(spec, [name]) if some name in port_fields

# METADATA
# title: The four ports differ
# description: The database cannot listen twice on one port. A port that is left out has its default.
# custom:
#   fix: Choose another port.
deny["port-clash"] contains finding if {
	# Four different ports that are all written cannot clash.
	count({port | some port in object.filter(spec, port_fields)} - {0, ""}) < 4
	count({port | some port in ports}) < 4

	# The finding goes on the port that the author has moved.
	kept := [name | some name in port_fields; ports[name] == default_spec[name]]
	moved := [name | some name in port_fields; ports[name] != default_spec[name]]
	entries := [{"path": ["spec", name], "value": ports[name]} | some name in array.concat(kept, moved)]
	some finding in clashes.faults(entries, "choose another port")
}

service_type(of) := setting(of, ["service", "type"])

balancer_class(of) := object.get(of, ["service", "loadBalancerClass"], "")

# METADATA
# title: Kubernetes accepts the Service
# description: The Service selects a pod, so it is no ExternalName, and only a LoadBalancer has a class.
# custom:
#   fix: Use ClusterIP, NodePort or LoadBalancer, and give a class only to the last.
deny["service-invalid"] contains {
	"path": ["spec", "service", "type"],
	"message": sprintf("%q is not a type of Service for a database", [spec.service.type]),
	"hint": "use ClusterIP, NodePort or LoadBalancer",
} if {
	not spec.service.type in {"", "ClusterIP", "NodePort", "LoadBalancer"}
}

deny["service-invalid"] contains {
	"path": ["spec", "service", "loadBalancerClass"],
	"message": "is set, but spec.service.type is not LoadBalancer",
	"hint": "change the type, or remove the class",
} if {
	spec.service.loadBalancerClass != ""
	service_type(spec) != "LoadBalancer"
}

# METADATA
# title: A load balancer keeps its class
# description: Kubernetes does not let the class change while the Service stays a LoadBalancer.
# custom:
#   fix: Change the type to ClusterIP first, and then back with the new class.
deny["lb-class-immutable"] contains {
	"path": ["spec", "service", "loadBalancerClass"],
	"message": sprintf("cannot change from %q while the type stays LoadBalancer", [balancer_class(old_spec)]),
	"hint": "switch to ClusterIP first, then back with the new class",
} if {
	old_spec.service.type == "LoadBalancer"
	spec.service.type == "LoadBalancer"
	balancer_class(old_spec) != balancer_class(spec)
}
