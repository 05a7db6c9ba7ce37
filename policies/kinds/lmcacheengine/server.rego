package lmcacheengine

import data.lib.prometheus
import data.lib.quantity

# METADATA
# title: L1 has a size that can be passed on
# description: The server gets it with one decimal, and the pod's memory is worked out from it.
# custom:
#   fix: Give a size in GiB, of 0.05 or more.
#   waivable: false
deny["l1-size"] contains fault(["l1", "sizeGB"], sprintf("%v leaves no room for a cache", [size]), "use 0.05 or more") if {
	size := spec.l1.sizeGB
	is_number(size)
	size < 0.05
}

deny["l1-size"] contains fault(["l1", "sizeGB"], "is more memory than a pod can ask for", "give the size in GiB") if {
	is_number(spec.l1.sizeGB)
	spec.l1.sizeGB > 5000000000
}

# METADATA
# title: Eviction settings are fractions
# description: The server gets them with two decimals, and needs more than 0 and at most 1.
# custom:
#   fix: Use a number from 0.005 to 1.
deny["eviction-range"] contains fault(["eviction", field], message, "use a fraction such as 0.8") if {
	some field in ["triggerWatermark", "evictionRatio"]
	value := spec.eviction[field]
	outside(value, 0.005, 1)
	message := sprintf("%v is not from 0.005 to 1", [value])
}

outside(value, low, _) if {
	is_number(value)
	value < low
}

outside(value, _, high) if {
	is_number(value)
	value > high
}

# METADATA
# title: The two server ports differ
# description: The cache socket and the HTTP API cannot listen on one port.
# custom:
#   fix: Choose another port.
deny["http-port-clash"] contains fault(["server", "httpPort"], message, "choose another port") if {
	spec.server.httpPort == spec.server.port
	message := sprintf("%v is already spec.server.port", [spec.server.port])
}

# METADATA
# title: The metrics port is a port of its own, or the HTTP port
# description: The metrics Service needs a valid port even while metrics are off.
# custom:
#   fix: Use a port from 1 to 65535 other than spec.server.port.
deny["metrics-port"] contains fault(["prometheus", "port"], message, "use one from 1 to 65535") if {
	outside(spec.prometheus.port, 1, 65535)
	message := sprintf("%v is not a port", [spec.prometheus.port])
}

deny["metrics-port"] contains fault(["prometheus", "port"], message, "choose another port") if {
	spec.prometheus.port == spec.server.port
	spec.prometheus.enabled == true
	message := sprintf("%v is already spec.server.port", [spec.server.port])
}

# METADATA
# title: The server has a worker and a chunk size
# description: It cannot serve without either.
# custom:
#   fix: Use 1 or more.
deny["server-counts"] contains fault(["server", field], sprintf("%v is below 1", [value]), "use 1 or more") if {
	some field in ["chunkSize", "maxWorkers"]
	value := spec.server[field]
	is_number(value)
	value < 1
}

monitored if spec.prometheus.serviceMonitor.enabled == true

# METADATA
# title: A ServiceMonitor has metrics to scrape
# description: With Prometheus off, every scrape would fail.
# custom:
#   fix: Turn spec.prometheus.enabled on, or the monitor off.
deny["monitor-without-metrics"] contains fault(
	["prometheus", "serviceMonitor", "enabled"],
	"has nothing to scrape while spec.prometheus.enabled is false",
	"turn both on, or both off",
) if {
	monitored
	spec.prometheus.enabled == false
}

# METADATA
# title: The scrape interval is a Prometheus duration
# description: The ServiceMonitor's schema rejects any other.
# custom:
#   fix: Write it like 30s or 1m30s.
deny["monitor-interval"] contains finding if {
	monitored
	interval := spec.prometheus.serviceMonitor.interval
	is_string(interval)
	some finding in prometheus.interval_faults(["spec", "prometheus", "serviceMonitor", "interval"], interval)
}

# METADATA
# title: The memory limit holds L1
# description: The server would be killed as the cache fills, unless extraArgs moves L1 out of ordinary memory.
# custom:
#   fix: Raise the limit, or lower spec.l1.sizeGB.
deny["memory-below-l1"] contains fault(["resourceOverrides", "limits", "memory"], message, hint) if {
	is_number(spec.l1.sizeGB)
	limit := spec.resourceOverrides.limits.memory
	quantity.parse(limit) < spec.l1.sizeGB * 1073741824
	{flag | some flag in extra_flags} & {"--l1-devdax-path", "--l1-use-hugepages", "--gds-l1-path"} == set()
	message := sprintf("%v cannot hold an L1 cache of %v GiB", [limit, spec.l1.sizeGB])
	hint := "raise it, or lower spec.l1.sizeGB"
}

# METADATA
# title: L1 is either evicted or only a buffer
# description: Otherwise it fills up and then stores nothing new.
# custom:
#   fix: Use LRU, or set spec.l2Backend.storePolicy to skip_l1.
warn["noop-fills-up"] contains fault(policy.path, "noop lets L1 fill up and stay full", hint) if {
	policy := effective_value("--eviction-policy")
	policy.value == "noop"
	not only_buffers
	hint := "use LRU, or set spec.l2Backend.storePolicy to skip_l1"
}

only_buffers if effective_value("--l2-store-policy").value == "skip_l1"
