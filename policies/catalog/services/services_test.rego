package services_test

import data.lib.examples as harness
import data.services as policy

# An example has "object" and "finds", and perhaps "cluster" and "parsed".
found(example) := lines if {
	request := {"object": example.object, "facts": {}}
	second := object.union(request, {"facts": answered(example)}) with input as request
	third := object.union(request, {"facts": answered(example)}) with input as second
	lines := harness.lines({"warn": policy.warn}) with input as third
}

answered(example) := harness.answers(policy.needs, object.get(example, "cluster", []), object.get(example, "parsed", {}))

met(example) if harness.start_with(found(example), example.finds)

named(kind, name, fields) := object.union({"kind": kind, "metadata": {"name": name}}, fields)

service(port) := named("Service", "web", {"spec": {"selector": {"app": "web"}, "ports": [object.union({"port": 80}, port)]}})

serving := harness._deployment({"containers": [{"name": "app", "ports": [{"name": "http"}]}]})

test_services[name] if {
	sidecar := {"initContainers": [{"restartPolicy": "Always", "ports": [{"name": "web"}]}]}
	some name, example in {
		"agree": {"object": service({"targetPort": "http"}), "cluster": [serving], "finds": []},
		"selects nothing": {"object": service({"targetPort": "web"}), "finds": []},
		"selects another": {
			"object": object.union(service({"targetPort": "web"}), {"spec": {"selector": {"app": "db"}}}),
			"cluster": [serving], "finds": [],
		},
		"a sidecar serves": {"object": service({"targetPort": "web"}), "cluster": [harness._deployment(sidecar)], "finds": []},
		"Service second": {
			"object": service({"targetPort": "web"}), "cluster": [serving],
			"finds": ["warning target-port spec.ports[0].targetPort"],
		},
		"other protocol": {
			"object": service({"targetPort": "http", "protocol": "UDP"}), "cluster": [serving],
			"finds": ["warning target-port"],
		},
		"workload second": {
			"object": serving, "cluster": [service({"targetPort": "web"})],
			"finds": ["warning target-port spec.template.spec.containers"],
		},
	}
	met(example)
}
