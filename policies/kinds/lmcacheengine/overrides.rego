package lmcacheengine

managed_flags := {
	"--host": "remove it",
	"--port": "set spec.server.port instead",
	"--http-port": "set spec.server.httpPort instead",
	"--l1-size-gb": "set spec.l1.sizeGB instead",
	"--l1-manager": "use spec.l1.sizeGB, since the server takes only one of the two",
}

# METADATA
# title: extraArgs leaves alone what other children depend on
# description: Probes, Services, memory and the connection ConfigMap follow the spec, and would disagree with the server.
# custom:
#   fix: Set the spec's field instead.
deny["managed-flag"] contains fault(["extraArgs", i], message, hint) if {
	some i, flag in extra_flags
	hint := managed_flags[flag]
	message := sprintf("%s would make the server disagree with its pod, Services and ConfigMap", [flag])
}

deny["managed-flag"] contains fault(["extraArgs", i], message, "set spec.isolatedIPC instead") if {
	some i, flag in extra_flags
	flag == opposite_ipc_flag
	message := sprintf("%s contradicts the IPC mode of the pod and the ConfigMap", [flag])
}

default opposite_ipc_flag := "--isolated-ipc"

opposite_ipc_flag := "--no-isolated-ipc" if isolated

# The other generated flags, with the fields that they come from.
generated_flags[flag] := field if {
	some flag, field in {
		"--chunk-size": "server.chunkSize",
		"--max-workers": "server.maxWorkers",
		"--hash-algorithm": "server.hashAlgorithm",
		"--eviction-policy": "eviction.policy",
		"--eviction-trigger-watermark": "eviction.triggerWatermark",
		"--eviction-ratio": "eviction.evictionRatio",
	}
}

generated_flags[flag] := field if {
	is_object(spec.l2Backend)
	some flag, field in {
		"--l2-store-policy": "l2Backend.storePolicy",
		"--l2-prefetch-policy": "l2Backend.prefetchPolicy",
		"--l2-prefetch-max-in-flight": "l2Backend.prefetchMaxInFlight",
	}
}

generated_flags[flag] := field if {
	is_object(spec.coordinator)
	some flag, field in {
		"--coordinator-url": "coordinator.url",
		"--coordinator-heartbeat-interval": "coordinator.heartbeatInterval",
		"--coordinator-l2-event-flush-interval": "coordinator.l2EventFlushInterval",
		"--coordinator-event-flush-interval": "coordinator.l2EventFlushInterval",
	}
}

generated_flags[flag] := "coordinator.l2EventReporting" if {
	spec.coordinator.l2EventReporting
	some flag in ["--coordinator-l2-event-reporting", "--coordinator-event-reporting"]
}

generated_flags["--prometheus-port"] := "prometheus.port" if spec.prometheus.enabled

generated_flags["--disable-metrics"] := "prometheus.enabled" if spec.prometheus.enabled == false

generated_flags["--isolated-ipc"] := "isolatedIPC" if isolated

generated_flags["--coordinator-advertise-ip"] := "coordinator.advertiseIP" if advertises

# METADATA
# title: extraArgs repeats no generated flag
# description: The last one wins, so the spec no longer says what the server does.
# custom:
#   fix: Set the spec's field instead.
warn["flag-override"] contains fault(["extraArgs", i], message, "set that field instead") if {
	some i, flag in extra_flags
	message := sprintf("%s overrides spec.%s", [flag, generated_flags[flag]])
}

generated_variables contains "LMCACHE_LOG_LEVEL"

generated_variables contains name if {
	spec.gpuVendor == "nvidia"
	some name in ["NVIDIA_VISIBLE_DEVICES", "NVIDIA_DRIVER_CAPABILITIES"]
}

generated_variables contains name if {
	auth_ref
	some name in ["LMCACHE_RESP_PASSWORD", "LMCACHE_RESP_USERNAME"]
}

generated_variables contains "LMCACHE_COORDINATOR_ADVERTISE_IP" if {
	is_object(spec.coordinator)
	not advertises
}

# METADATA
# title: env repeats no generated variable
# description: The author's value replaces the one that follows from the spec.
# custom:
#   fix: Remove the variable, unless that is meant.
warn["env-override"] contains fault(["env", i, "name"], message, "remove it, unless that is meant") if {
	some i, variable in spec.env
	variable.name in generated_variables
	message := sprintf("%s replaces a generated variable", [variable.name])
}
