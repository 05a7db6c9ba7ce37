package lmcacheengine

# What must reach the HTTP port, as in controllers/lmcacheengine/http.go. Each is a field of the spec.
http_users(of) := scrapers(of) | coordinator_fields(of)

scrapers(of) := {path |
	of.prometheus.enabled != false
	some path, value in {["prometheus", "serviceMonitor", "enabled"]: true, ["podAnnotations", "prometheus.io/scrape"]: "true"}
	object.get(of, path, null) == value
}

coordinator_fields(of) := {["coordinator"]} if {
	is_object(of.coordinator)
} else := {["extraArgs"]} if {
	has_extra_flag(of, "--coordinator-url")
} else := {["env"]} if {
	has_variable(of, "LMCACHE_COORDINATOR_URL")
} else := set()

is_coordinated(of) if coordinator_fields(of) != set()

has_extra_flag(of, flag) if {
	some argument in of.extraArgs
	is_string(argument)
	split(argument, "=")[0] == flag
}

default gets_http_host(_) := false

gets_http_host(of) if {
	http_users(of) != set()
	not predates(of.image, loopback_http_since)
	not has_extra_flag(of, "--http-host")
}

needed_by := http_users(spec)

http_host := last_value("--http-host")

http_on_loopback if regex.match(`^(localhost|127\.[\d.]+|::1)$`, http_host.value)

# The field that puts the HTTP port on the network. An old server has it there unasked, which matters if it holds a secret.
http_opener := http_host.path if {
	http_host
} else := min(needed_by) if {
	needed_by != set()
} else := ["image", "tag"] if {
	version < loopback_http_since
	is_own_image(spec.image)
	exposed_secrets != ""
}

http_is_open if {
	http_opener
	not http_on_loopback
}

# METADATA
# title: The author knows what an open HTTP port gives away
# description: >-
#   Metrics and the coordinator need that port. It also serves the server's environment, with every password in it,
#   and lets its callers clear the cache. Before LMCache v0.5.6 it is always open, and runs their scripts too.
# custom:
#   fix: Limit who can reach server.httpPort, as with a NetworkPolicy.
warn["http-exposed"] contains fault(http_opener, message, "limit who can reach it, as with a NetworkPolicy") if {
	http_is_open
	not has_api_key
	count(exposures) == 0
	message := sprintf("means that HTTP port %v is open, and it serves the server's environment%s to any caller", [
		spec.server.httpPort,
		exposed_secrets,
	])
}

default exposed_secrets := ""

exposed_secrets := ", the L2 password included," if {
	auth_ref
} else := ", values from Secrets included," if {
	some variable in spec.env
	variable.valueFrom.secretKeyRef
}

# METADATA
# title: What needs the HTTP port can use it
# description: The server runs, but every scrape or every call of the coordinator fails.
# custom:
#   fix: Remove the flag that the message names.
warn["http-unreachable"] contains fault(http_host.path, message, "remove --http-host") if {
	http_on_loopback
	needed_by != set()
	message := "keeps the HTTP port on loopback, where neither Prometheus nor the coordinator can reach it"
}

warn["http-unreachable"] contains flag_fault(flag, "leaves Prometheus nothing to scrape", "remove it, or stop the scraping") if {
	extra_flags != {}
	scrapers(spec) != set()
	some flag in ["--disable-metrics", "--disable-observability", "--otlp-endpoint"]
}

warn["http-unreachable"] contains fault(["prometheus", "serviceMonitor", "enabled"], message, monitor_key_hint) if {
	monitored
	has_api_key
	not monitor_sends_key
	message := "makes a ServiceMonitor that sends no API key, and the server asks for one"
}

default monitor_key_hint := "give the key as LMCACHE_API_KEY in spec.env, from a secretKeyRef"

monitor_key_hint := "turn it off and write one with the key, and pass --http-host 0.0.0.0 in spec.extraArgs" if {
	input.parameters.guard_only
}
