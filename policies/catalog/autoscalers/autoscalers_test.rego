package autoscalers_test

import data.autoscalers as policy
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

serving := harness._deployment({"containers": [{"name": "app", "ports": [{"name": "http"}]}]})

requesting := harness._deployment({"containers": [{"name": "app", "resources": {"limits": {"cpu": "1"}}}]})

autoscaler(kind) := named("HorizontalPodAutoscaler", "web", {"spec": {
	"scaleTargetRef": {"apiVersion": "apps/v1", "kind": kind, "name": "web"},
	"metrics": [{"type": "Resource", "resource": {"name": "cpu", "target": {"type": "Utilization"}}}],
}})

test_autoscalers[name] if {
	defaults := named("LimitRange", "a", {"spec": {"limits": [{"type": "Container", "defaultRequest": {"cpu": "1"}}]}})
	some name, example in {
		"requests": {"object": autoscaler("Deployment"), "cluster": [requesting], "finds": []},
		"no request": {"object": autoscaler("Deployment"), "cluster": [serving], "finds": ["warning autoscaler-request"]},
		"a default": {"object": autoscaler("Deployment"), "cluster": [serving, defaults], "finds": []},
		"no target": {"object": autoscaler("Deployment"), "finds": ["warning autoscaler-target"]},
		"Helm's order": {"object": marked(autoscaler("StatefulSet"), {"annotations": {"meta.helm.sh/release-name": "a"}}), "finds": []},
	}
	met(example)
}
