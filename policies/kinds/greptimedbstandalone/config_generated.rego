package greptimedbstandalone

import data.lib.quantity

# The config that the reconciler generates from the spec, by dotted key. A Go test compares the two.
generated := object.union_n([
	{
		"storage.data_home": setting(spec, ["datanodeStorage", "dataHome"]),
		"logging.dir": log_dir,
		"logging.level": concat(",", array.concat([setting(spec, ["logging", "level"])], log_filters)),
		"logging.log_format": setting(spec, ["logging", "format"]),
		"slow_query.enable": setting(spec, ["slowQuery", "enabled"]),
		"slow_query.record_type": setting(spec, ["slowQuery", "recordType"]),
		"slow_query.threshold": setting(spec, ["slowQuery", "threshold"]),
		"slow_query.sample_ratio": ratio(setting(spec, ["slowQuery", "sampleRatio"])),
		"slow_query.ttl": setting(spec, ["slowQuery", "ttl"]),
	},
	generated_provider,
	{key: value | some key, value in generated_if_set; not value in {"", false, [], {}}},
])

log_dir := "" if {
	spec.logging.onlyLogToStdout
} else := setting(spec, ["logging", "logsDir"])

log_filters := object.get(spec, ["logging", "filters"], [])

default generated_provider := {}

generated_provider := object.union({"storage.type": provider_types[chosen_providers[0]]}, {concat(".", ["storage", name]): value |
	some name in ["bucket", "container", "root", "region"]
	value := spec.objectStorage[chosen_providers[0]][name]
})

generated_if_set["storage.endpoint"] := spec.objectStorage[chosen_providers[0]].endpoint

generated_if_set["storage.scope"] := spec.objectStorage.gcs.scope

generated_if_set["storage.enable_virtual_host_style"] := spec.objectStorage.s3.enableVirtualHostStyle

generated_if_set["storage.cache_capacity"] := spec.objectStorage.cache.cacheCapacity

generated_if_set["storage.cache_path"] := spec.objectStorage.cache.fs.mountPath

generated_if_set["wal.dir"] := wal_dir if not spec.wal.kafka

generated_if_set["wal.provider"] := "kafka" if spec.wal.kafka

generated_if_set["wal.broker_endpoints"] := spec.wal.kafka.brokerEndpoints

generated_if_set["wal.sasl.type"] := spec.wal.kafka.sasl.type

generated_if_set["wal.sasl.username"] := spec.wal.kafka.sasl.username

generated_if_set["wal.sasl.password"] := spec.wal.kafka.sasl.password

generated_if_set["wal.tls.server_ca_cert_path"] := spec.wal.kafka.tls.serverCaCertPath

generated_if_set["wal.tls.client_cert_path"] := spec.wal.kafka.tls.clientCertPath

generated_if_set["wal.tls.client_key_path"] := spec.wal.kafka.tls.clientKeyPath

generated_if_set["logging.enable_otlp_tracing"] := spec.tracing.enabled

generated_if_set["logging.otlp_endpoint"] := spec.tracing.endpoint if spec.tracing.enabled

generated_if_set["logging.otlp_headers"] := spec.tracing.headers if spec.tracing.enabled

generated_if_set["logging.tracing_sample_ratio.default_ratio"] := ratio(object.get(spec.tracing, "sampleRatio", "")) if {
	spec.tracing.enabled
}

wal_dir := object.get(spec, ["wal", "raftEngine", "fs", "mountPath"], concat("/", [data_home, "wal"]))

# The generated keys whose values come from Secrets, and so are not known here.
keys_from_secrets contains key if {
	some provider, keys in provider_credentials
	secret_refs[provider]
	some key in keys
}

keys_from_secrets contains key if {
	spec.wal.kafka.sasl.secretRef
	some key in ["wal.sasl.username", "wal.sasl.password"]
}

# The tables that hold every generated key. A key elsewhere is judged without working them out.
generated_sections := {"logging", "slow_query", "storage", "wal"}

generated_keys := object.keys(generated) | keys_from_secrets

# The field of the spec from which a key is generated, or would be.
generated_field(name) := array.concat(["spec"], field_of(name))

field_of(name) := found if {
	found := source_fields[name]
} else := ["logging", "onlyLogToStdout"] if {
	name == "logging.dir"
	spec.logging.onlyLogToStdout
} else := ["logging", "logsDir"] if {
	name == "logging.dir"
} else := ["wal", "raftEngine", "fs", "mountPath"] if {
	name == "wal.dir"
	spec.wal.raftEngine.fs
} else := ["datanodeStorage", "dataHome"] if {
	name == "wal.dir"
} else := ["objectStorage", chosen_providers[0], last_step(name)] if {
	regex.match(`^storage\.(bucket|container|root|region|endpoint|scope)$`, name)
} else := ["objectStorage", chosen_providers[0]] if {
	startswith(name, "storage.")
} else := ["slowQuery"] if {
	startswith(name, "slow_query.")
} else := ["tracing"]

source_fields := {
	"storage.data_home": ["datanodeStorage", "dataHome"],
	"storage.cache_capacity": ["objectStorage", "cache", "cacheCapacity"],
	"storage.cache_path": ["objectStorage", "cache", "fs", "mountPath"],
	"logging.level": ["logging", "level"],
	"logging.log_format": ["logging", "format"],
	"logging.otlp_endpoint": ["tracing", "endpoint"],
	"wal.provider": ["wal", "kafka"],
	"wal.broker_endpoints": ["wal", "kafka", "brokerEndpoints"],
	"wal.sasl.type": ["wal", "kafka", "sasl", "type"],
	"wal.sasl.username": ["wal", "kafka", "sasl", "username"],
	"wal.sasl.password": ["wal", "kafka", "sasl", "password"],
	"wal.tls.server_ca_cert_path": ["wal", "kafka", "tls", "serverCaCertPath"],
	"wal.tls.client_cert_path": ["wal", "kafka", "tls", "clientCertPath"],
	"wal.tls.client_key_path": ["wal", "kafka", "tls", "clientKeyPath"],
}

ratio(text) := value if {
	value := decimal(text)
} else := 1

decimal(text) := quantity.parse(text) if regex.match(`[0-9.]$`, text)
