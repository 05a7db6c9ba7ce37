package greptimedbstandalone_test

monitor(interval) := {"prometheusMonitor": {"enabled": true, "interval": interval}}

examples["podmonitor-crd"] := [
	{"spec": monitor(""), "facts": {"kinds": {"pod_monitor": {"served": true}}}, "at": []},
	{"spec": monitor(""), "facts": {"kinds": {"pod_monitor": {"served": false}}}, "at": ["spec.prometheusMonitor.enabled"]},
]

examples["scrape-interval"] := [
	{"spec": monitor("1m30s"), "at": []},
	{"spec": monitor(""), "at": []},
	{"spec": {"prometheusMonitor": {"enabled": false, "interval": "30"}}, "at": []},
	{"spec": monitor("30s1m"), "at": ["spec.prometheusMonitor.interval"]},
]

examples["slow-query"] := [
	{"spec": {"slowQuery": {"recordType": "log", "threshold": "1s500ms", "ttl": "7d"}}, "at": []},
	{
		"spec": {"slowQuery": {"recordType": "file", "threshold": "1.5s", "ttl": "5µs"}},
		"at": ["spec.slowQuery.recordType", "spec.slowQuery.threshold", "spec.slowQuery.ttl"],
	},
]

examples["log-filter"] := [
	{"spec": {"logging": {"filters": ["mito2=DEBUG,servers", "a=", "b=3"]}}, "at": []},
	{
		"spec": {"logging": {"filters": ["a=info,b=loud", "a=b=info"]}},
		"at": ["spec.logging.filters[0]", "spec.logging.filters[1]"],
	},
	{"spec": {"logging": {"filters": ["a=b"]}}, "facts": debug_level, "at": []},
	{"facts": config({"logging": {"level": "info,a=loud"}}), "at": ["spec.config: logging.level"]},
	{"spec": extra(["--log-level", "a=b=c"]), "at": [first_extra]},
]

examples["tracing"] := [
	{"spec": {"tracing": {"enabled": true, "endpoint": "e", "sampleRatio": "1e-2"}}, "at": []},
	{"spec": {"tracing": {"enabled": true, "sampleRatio": "1.5"}}, "at": ["spec.tracing.endpoint", "spec.tracing.sampleRatio"]},
	{"spec": {"tracing": {"enabled": true}, "base": {"main": {"envFrom": [{}]}}}, "at": ["spec.tracing.endpoint"]},
	{"spec": {"tracing": {"sampleRatio": "100m"}}, "at": ["spec.tracing.sampleRatio"]},
	{"spec": {"tracing": {"enabled": true, "endpoint": "a b"}}, "at": ["spec.tracing.endpoint"]},
	{
		"facts": config({"logging": {"enable_otlp_tracing": true, "otlp_endpoint": ""}}),
		"at": ["spec.config: logging.otlp_endpoint"],
	},
]
