package lmcacheengine_test

first_value := ["spec.extraArgs[1]"]

broken_json := {"documents": {"argument_0": {"error": {"message": "unexpected end", "line": 1, "column": 2}}}}

examples["flag-value"] := [
	{"spec": extra(["--max-workers", " +1_0", "--eviction-ratio=.5", "--session-ttl-seconds", "1e-999999999"]), "at": []},
	{"spec": extra(["--eviction-ratio=1", "--l2-prefetch-inflight-watermark=0.5"]), "at": []},
	{"spec": extra(["--max-workers=0", "--max-workers=1", "--worker-reap-timeout-seconds=0"]), "at": []},
	{"spec": extra(["--max-workers", "$(UNKNOWN)", "--eviction-policy", "$(UNKNOWN)", "--engine-type=blend"]), "at": []},
	{"spec": extra(["--runtime-plugin-config", ""]), "facts": broken_json, "at": []},
	{"spec": extra(["--l2-adapter", `{"port": $(PORT)}`]), "facts": broken_json, "at": []},
	{"spec": extra(["--l2-adapter", "{"]), "facts": broken_json, "at": first_value, "says": "not valid JSON"},
	{"spec": extra(["--max-workers", "a", "--max-workers=1"]), "at": first_value, "says": "a whole number above 0"},
	{"spec": extra(["--l1-init-size-gb", "0.5"]), "at": first_value},
	{"spec": extra(["--max-gpu-workers=0"]), "at": ["spec.extraArgs[0]"]},
	{"spec": object.union(variable("N", "0"), extra(["--chunk-size=$(N)"])), "at": ["spec.extraArgs[0]"]},
	{"spec": extra(["--coordinator-heartbeat-interval", "5s"]), "at": first_value},
	{"spec": extra(["--coordinator-heartbeat-interval", "inf"]), "at": first_value},
	{"spec": extra(["--l2-prefetch-inflight-watermark", "1.5"]), "at": first_value},
	{"spec": extra(["--worker-reap-timeout-seconds", "29"]), "at": first_value},
	{"spec": extra(["--eviction-ratio", "20"]), "at": first_value, "severity": "warning"},
	{"spec": extra(["--eviction-policy", "lru"]), "at": first_value, "says": "LRU, ARC"},
	{"spec": extra(["--eviction-policy", "FIFO"]), "at": first_value, "severity": "warning"},
	{"spec": tagged("v0.5.8", extra(["--eviction-policy", "FIFO"])), "at": first_value},
	{"spec": tagged("v0.5.9", extra(["--eviction-policy", "FIFO"])), "at": first_value, "severity": "warning"},
	{"spec": tagged("v0.5.8", extra(["--l2-store-policy", "mine"])), "at": first_value, "severity": "warning"},
]

test_json_values_are_parsed_as_documents if {
	needs({"spec": extra(["--server-module", "{}", "--l2-adapter={}"])}).documents == {
		"argument_0": {"path": ["spec", "extraArgs", 1], "format": "json"},
		"argument_2": {"path": ["spec", "extraArgs", 2], "format": "json", "text": "{}"},
	}
}
