package lmcacheengine_test

monitor_switch := ["spec.prometheus.serviceMonitor.enabled"]

annotated := {"podAnnotations": {"prometheus.io/scrape": "true"}}

from_secret := {"env": [{"name": "A", "valueFrom": {"secretKeyRef": {"name": "a", "key": "a"}}}]}

accepted := {"annotations": {"upfront.dev/expose-secrets": "true"}}

keyed := variable("LMCACHE_API_KEY_FILE", "/k")

examples["http-exposed"] := [
	{"spec": login, "at": []},
	{"spec": tagged("v0.5.5", {}), "at": []},
	{"spec": object.union(annotated, {"prometheus": {"enabled": false}}), "at": []},
	{"spec": coordinated(["--http-host", "127.0.0.1"]), "at": []},
	{"spec": coordinated(["--api-key-file", "/k"]), "at": []},
	{"spec": object.union(monitor({}), keyed), "at": []},
	{"spec": tagged("v0.5.6", object.union(monitor({}), keyed)), "at": monitor_switch},
	{"spec": monitor({}), "at": monitor_switch, "says": "port 8080 is open, and it serves the server's environment to"},
	{"spec": annotated, "at": [`spec.podAnnotations["prometheus.io/scrape"]`]},
	{"spec": object.union(login, {"coordinator": {}}), "at": []},
	{"spec": object.union(login, {"coordinator": {}}), "metadata": accepted, "at": ["spec.coordinator"], "says": "password"},
	{"spec": object.union(from_secret, extra(["--http-host", "::"])), "metadata": accepted, "at": first_value, "says": "Secrets"},
	{"spec": tagged("v0.5.5", login), "metadata": accepted, "at": ["spec.image.tag"]},
]

examples["http-unreachable"] := [
	{"spec": extra(["--http-host=localhost", "--disable-metrics"]), "at": []},
	{"spec": coordinated(["--http-host=$(POD_IP)", "--disable-metrics"]), "at": []},
	{"spec": coordinated(["--http-host=localhost"]), "at": first_flag},
	{"spec": object.union(annotated, extra(["--otlp-endpoint=a"])), "at": first_flag},
	{"spec": object.union(monitor({}), keyed), "at": monitor_switch, "says": "API key"},
	{"spec": object.union(monitor({}), key_from(api_secret)), "at": []},
]
