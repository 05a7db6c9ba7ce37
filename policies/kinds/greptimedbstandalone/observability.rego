package greptimedbstandalone

import data.lib.prometheus

needs.kinds.pod_monitor := {
	"path": ["spec", "prometheusMonitor", "enabled"],
	"apiVersion": "monitoring.coreos.com/v1",
	"kind": "PodMonitor",
} if {
	spec.prometheusMonitor.enabled
}

# METADATA
# title: The cluster serves PodMonitors if one is asked for
# description: The PodMonitor could not be created.
# custom:
#   fix: Install the Prometheus operator's CRDs, or turn prometheusMonitor off.
deny["podmonitor-crd"] contains {
	"path": ["spec", "prometheusMonitor", "enabled"],
	"message": "needs the CRD podmonitors.monitoring.coreos.com, which the cluster lacks",
	"hint": "install the Prometheus operator, or turn this off",
} if {
	input.facts.kinds.pod_monitor.served == false
}

# METADATA
# title: The scrape interval is a Prometheus duration
# description: The PodMonitor's schema rejects any other.
# custom:
#   fix: Write it like 30s or 1m30s.
deny["scrape-interval"] contains finding if {
	spec.prometheusMonitor.enabled
	spec.prometheusMonitor.interval != ""
	some finding in prometheus.interval_faults(["spec", "prometheusMonitor", "interval"], spec.prometheusMonitor.interval)
}

# METADATA
# title: The database can read the slow query settings
# description: The schema allows fractions and µs in a duration, on which the database stops at start-up.
# custom:
#   fix: Use system_table or log, and durations of whole numbers such as 1500ms.
deny["slow-query"] contains {
	"path": ["spec", "slowQuery", "recordType"],
	"message": sprintf("%q is not a record type", [spec.slowQuery.recordType]),
	"hint": "use system_table or log",
} if {
	not spec.slowQuery.recordType in {"", "system_table", "log"}
}

deny["slow-query"] contains {
	"path": ["spec", "slowQuery", name],
	"message": sprintf("%q is not a duration that the database reads", [duration]),
	"hint": `use whole numbers with units, such as "1s500ms"`,
} if {
	some name in ["threshold", "ttl"]
	duration := spec.slowQuery[name]
	not is_duration(duration)
}

# METADATA
# title: Every log filter is a module, a level or module=level
# description: The database panics at start-up on any other.
# custom:
#   fix: Use one of off, error, warn, info, debug and trace as the level.
deny["log-filter"] contains {
	"path": ["spec", "logging", "filters", i],
	"message": sprintf("%q is not a log filter", [part]),
	"hint": "write module=level, with off, error, warn, info, debug or trace",
} if {
	spec.logging.filters
	not overrides["logging.level"]
	some i, filter in spec.logging.filters
	some part in split(filter, ",")
	not is_log_filter(part)
}

deny["log-filter"] contains fault(entry, "has a part that is not a log filter", hint) if {
	overrides["logging.level"]
	entry := text_override("logging.level")
	some part in split(entry.value, ",")
	not is_log_filter(part)
	hint := "write module=level, with off, error, warn, info, debug or trace"
}

is_log_filter(text) if regex.match(`^[^=]*(=(?i:off|error|warn|info|debug|trace|[0-5]|))?$`, text)

# METADATA
# title: Tracing has an endpoint and a sensible ratio
# description: Without an endpoint, traces go to localhost. A ratio that does not parse counts as 1.
# custom:
#   fix: Set the endpoint, and a sampleRatio from 0 to 1.
warn.tracing contains {
	"path": ["spec", "tracing", "endpoint"],
	"message": "is not set although tracing is enabled",
	"hint": "name the OTLP collector",
} if {
	spec.tracing.enabled
	object.get(spec.tracing, "endpoint", "") == ""
	not overrides["logging.otlp_endpoint"]
}

warn.tracing contains finding_at(entry, "is not a URL, on which the database may stop", "write it as http://HOST:PORT") if {
	traces
	entry := effective("logging.otlp_endpoint")
	is_string(entry.value)
	not regex.match(`^(https?://)?[^\s/:][^\s]*$`, entry.value)
}

warn.tracing contains {
	"path": ["spec", "tracing", "sampleRatio"],
	"message": sprintf("%q is not a number from 0 to 1", [spec.tracing.sampleRatio]),
	"hint": `use one such as "0.1"`,
} if {
	spec.tracing.sampleRatio != ""
	not is_ratio(spec.tracing.sampleRatio)
}

is_ratio(text) if {
	decimal(text) >= 0
	decimal(text) <= 1
}

traces if {
	overrides["logging.enable_otlp_tracing"].value == true
} else if {
	spec.tracing.enabled
	not overrides["logging.enable_otlp_tracing"]
}
