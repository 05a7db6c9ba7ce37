package configmaps_test

import data.configmaps as policy
import data.lib.examples as harness

# An example has "object" and "finds", and perhaps "cluster" and "parsed".
found(example) := lines if {
	request := {"object": example.object, "facts": {}}
	second := object.union(request, {"facts": answered(example)}) with input as request
	third := object.union(request, {"facts": answered(example)}) with input as second
	lines := harness.lines({"deny": policy.deny, "warn": policy.warn}) with input as third
}

answered(example) := harness.answers(policy.needs, object.get(example, "cluster", []), object.get(example, "parsed", {}))

met(example) if harness.start_with(found(example), example.finds)

named(kind, name, fields) := object.union({"kind": kind, "metadata": {"name": name}}, fields)

marked(target, metadata) := object.union(target, {"metadata": metadata})

config(key, text, formats) := marked(
	named("ConfigMap", "c", {"data": {key: text}}),
	{"annotations": {"upfront.dev/formats": formats}},
)

test_config_maps[name] if {
	broken := {"error": {"message": "unexpected end", "line": 1, "column": 2}}
	some name, [configmap, finds] in {
		"sound": [config("a.json", "{}", ""), []],
		"by extension": [config("a.JSON", "{", ""), [`warning config-extension data["a.JSON"]: not valid JSON`]],
		"declared": [config("a.conf", "{", "a.conf = toml"), [`error config-syntax data["a.conf"]: not valid TOML`]],
		"a template": [config("a.json", "{{ a }}", ""), []],
		"no format": [config("a.conf", "{", ""), []],
		"unknown format": [config("a", "{", "a=ini"), ["warning config-formats"]],
		"unknown key": [config("a", "{", "b=json"), ["warning config-formats"]],
	}
	met({"object": configmap, "parsed": {"{": broken, "{{ a }}": broken}, "finds": finds})
}
