package ingresses_test

import data.ingresses as policy
import data.lib.examples as harness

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

marked(target, metadata) := object.union(target, {"metadata": metadata})

service(port) := named("Service", "web", {"spec": {"selector": {"app": "web"}, "ports": [object.union({"port": 80}, port)]}})

secret(fields) := [named("Secret", "db", fields)]

ingress(spec) := named("Ingress", "web", {"spec": spec})

routing(port) := ingress({"rules": [{"http": {"paths": [{"backend": {"service": {"name": "web", "port": port}}}]}}]})

test_ingresses[name] if {
	secured := ingress({"tls": [{"secretName": "db"}]})
	some name, example in {
		"by number": {"object": routing({"number": 80}), "cluster": [service({})], "finds": []},
		"by name": {"object": routing({"name": "http"}), "cluster": [service({})], "finds": ["warning ingress-backend"]},
		"an action": {"object": routing({"name": "use-annotation"}), "finds": []},
		"no Service": {
			"object": ingress({"defaultBackend": {"service": {"name": "web"}}}),
			"finds": ["warning ingress-backend spec.defaultBackend.service"],
		},
		"no Secret": {"object": secured, "finds": ["warning ingress-tls spec.tls[0].secretName"]},
		"no key": {"object": secured, "cluster": secret({"data": {"tls.crt": ""}}), "finds": ["warning ingress-tls"]},
		"asks cert-manager": {"object": marked(secured, {"annotations": {"cert-manager.io/issuer": "a"}}), "finds": []},
		"no class": {"object": ingress({"ingressClassName": "a"}), "finds": ["warning ingress-class"]},
	}
	met(example)
}
