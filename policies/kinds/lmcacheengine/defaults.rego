# METADATA
# title: LMCacheEngine
# description: An LMCache server on each matching node, for the vLLM pods there.
package lmcacheengine

# METADATA
# description: nodeSelector, runtimeClassName and isolatedIPC are not here. They follow other fields, so they are never stored.
# entrypoint: true
defaults contains {"path": ["spec"], "value": default_spec} if is_object(spec)

defaults contains {"path": path, "value": value} if {
	some path, value in optional_defaults
	is_object(object.get(input.object, path, null))
}

default_image := {"repository": "lmcache/vllm-openai", "tag": "latest", "pullPolicy": "IfNotPresent"}

default_spec := {
	"gpuVendor": "nvidia",
	"image": default_image,
	"server": {"port": 5555, "httpPort": 8080, "chunkSize": 256, "maxWorkers": 1, "hashAlgorithm": "blake3"},
	"eviction": {"policy": "LRU", "triggerWatermark": 0.8, "evictionRatio": 0.2},
	"prometheus": {"enabled": true, "port": 9090, "serviceMonitor": {"enabled": false, "interval": "30s"}},
	"logLevel": "INFO",
	"privileged": false,
	"hostNetwork": false,
	"hostIPC": false,
}

# Each of these objects turns a feature on, so it is filled but never added.
optional_defaults := {
	["spec", "l2Backend"]: {"storePolicy": "default", "prefetchPolicy": "default", "prefetchMaxInFlight": 8},
	["spec", "l2Backend", "resp"]: {"numWorkers": 8, "maxCapacityGB": 0},
	["spec", "l2Backend", "serde", "aesgcm"]: {"keyProvider": "hkdf", "aesBits": 128},
	["spec", "coordinator"]: {"heartbeatInterval": 5, "l2EventFlushInterval": 1, "l2EventReporting": false},
	["spec", "pd"]: {"nixlSideChannelPort": 5558, "nixlLoadFailurePolicy": "fail"},
	["spec", "injection", "payloadImage"]: default_image,
}

spec := input.object.spec

placed_spec := {"path": ["spec"], "value": spec}

engine_name := input.object.metadata.name

# What the absent fields of a spec stand for.
derived(of) := {
	"isolatedIPC": has_isolated_ipc(of),
	"runtimeClassName": "nvidia",
	"nodeSelector": {"nvidia.com/gpu.present": "true"},
} if {
	of.gpuVendor == "nvidia"
} else := {"isolatedIPC": false, "runtimeClassName": "", "nodeSelector": {}}

has_isolated_ipc(of) := false if {
	predates(of.image, isolated_ipc_since)
} else := true

setting(of, field) := of[field] if {
	of[field] != null
} else := derived(of)[field]

isolated if setting(spec, "isolatedIPC") == true

fault(path, message, hint) := {"path": array.concat(["spec"], path), "message": message, "hint": hint}

warning(path, message, hint) := graded(fault(path, message, hint), "warning")

graded(finding, "error") := finding

graded(finding, "warning") := object.union(finding, {"severity": "warning"})
