package greptimedbstandalone_test

import data.greptimedbstandalone as policy

operator_first := {"configMergeStrategy": "ConfigMergeStrategyOperatorFirst"}

examples["toml-syntax"] := [
	{"facts": config({}), "at": []},
	{"facts": {"documents": {"config": {"error": {"line": 2, "column": 1, "message": "m"}}}}, "at": ["spec.config"]},
]

mito(fields) := config({"region_engine": [{"mito": fields}]})

examples["toml-type"] := [
	{
		"facts": config({
			"enable_telemetry": false, "heartbeat_env_vars": ["A"], "write_bytes_exhausted_policy": "Wait(1m 30s)",
			"runtime": {"global_rt_size": "4", "query_rt_size": 1.5, "ingest_rt_size": "ON"},
			"http": {"body_limit": 1024, "timeout": "2 hours"}, "query": {"memory_pool_size": "40%"},
			"logging": {"log_format": "", "otlp_headers": {"a.b": "c"}, "tracing_sample_ratio": {"default_ratio": 1}},
			"otlp": {"enable": "unread"}, "wal": {"num_topics": "read only by kafka"},
		}),
		"at": [],
	},
	{"facts": mito({"scan_memory_limit": "1GB", "scan_memory_on_exhausted": "FAIL"}), "at": []},
	{"facts": mito({"inverted_index": {"mem_threshold_on_create": "auto"}}), "at": []},
	{"spec": operator_first, "facts": config({"logging": 5, "slow_query": {"enable": "yes"}}), "at": []},
	{
		"facts": config({"http": {"timeout": 30}}), "at": ["spec.config: http.timeout"],
		"says": `http.timeout must be a duration such as "30s", not an integer`,
	},
	{"facts": config({"opentsdb": {"enable": "false"}}), "at": ["spec.config: opentsdb.enable"], "says": "remove the quotes"},
	{"facts": config({"region_engine": {"mito": {"num_workers": "4"}}}), "at": ["spec.config: region_engine"], "says": "[["},
	{"facts": config({"region_engine": [{"mitto": {}}]}), "at": ["spec.config: region_engine[0]"], "says": "exactly one"},
	{"facts": mito({"index_cache_percent": 256}), "at": ["spec.config: region_engine[0].mito.index_cache_percent"]},
	{"facts": config({"storage": {"providers": [{}]}}), "at": ["spec.config: storage.providers[0]"], "says": "lacks"},
	{"spec": {"wal": {"kafka": kafka}}, "facts": config({"wal": {"num_topics": -1}}), "at": ["spec.config: wal.num_topics"]},
	{
		"facts": config({
			"http": {"body_limit": "5Gi", "prom_validation_mode": "Strict", "cors_allowed_origins": ["a", 1]},
			"query": {"memory_pool_size": "101%"}, "logging": {"otlp_headers": {"a": 1}}, "heartbeat_env_vars": "A",
		}),
		"at": [
			"spec.config: http.body_limit", "spec.config: http.prom_validation_mode",
			"spec.config: http.cors_allowed_origins[1]", "spec.config: query.memory_pool_size",
			"spec.config: logging.otlp_headers.a", "spec.config: heartbeat_env_vars",
		],
	},
]

examples["toml-unknown-key"] := [
	{"facts": config({"plugins": [{"anything": 1}], "logging": {"otlp_headers": {"a": "b"}}}), "at": []},
	{"facts": config({"htp": {"timeout": 1}, "http.addr": "a"}), "at": ["spec.config: htp", `spec.config: ["http.addr"]`]},
	{"facts": config({"body_limit": "1MB"}), "at": ["spec.config: body_limit"], "says": "did you mean http.body_limit?"},
	{"spec": release("v0.11.3"), "facts": config({"grpc": {"addr": "a"}}), "at": []},
	{"facts": config({"grpc": {"addr": "a"}}), "at": ["spec.config: grpc.addr"], "says": "grpc.bind_addr"},
	{"facts": config({"mode": "standalone"}), "at": ["spec.config: mode"], "says": "from GreptimeDB v0.14.0; remove it"},
	{"facts": config({"influxdb": {"addr": "a"}}), "at": ["spec.config: influxdb.addr"], "says": "check its spelling"},
]

examples["toml-no-effect"] := [
	{"facts": config({"wal": {"provider": "kafka", "num_topics": 1}}), "at": []},
	{"spec": main({"args": ["a"]}), "facts": config({"http": {"addr": "a"}}), "at": []},
	{"facts": config({"storage": {"providers": [{"type": "S3", "region": "r"}]}}), "at": []},
	{"facts": config({"http": {"addr": "a"}}), "at": ["spec.config: http.addr"], "says": "spec.httpPort"},
	{"facts": config({"wal": {"sasl": {"type": "PLAIN"}}}), "at": ["spec.config: wal.sasl"], "says": "wal.provider is kafka"},
	{
		"spec": object.union(operator_first, oss), "facts": config({"storage": {"type": "S3", "disable_ec2_metadata": true}}),
		"at": ["spec.config: storage.disable_ec2_metadata"],
	},
	{"facts": config({"region_engine": [{"file": {}}, {"file": {}}]}), "at": ["spec.config: region_engine[1].file"]},
	{"spec": variable("STORAGE__TYPE", "S3"), "facts": config({"storage": {"bucket": "b"}}), "at": []},
	{"spec": secret_variable("STORAGE__TYPE"), "facts": config({"storage": {"bucket": "b"}}), "at": []},
	{
		"spec": with_tls, "facts": server_tls("mysql", {"mode": "prefer"}),
		"at": ["spec.config: mysql.tls.mode"], "says": "spec.tls",
	},
	{"spec": release("v0.17.2"), "facts": server_tls("mysql", {"mode": "prefer"}), "at": ["spec.config: mysql.tls.mode"]},
	{"spec": extra(["--log-level=warn"]), "facts": debug_level, "at": ["spec.config: logging.level"], "says": "extraArgs[0]"},
	{"facts": config({"mysql": {"enable": false}}), "at": ["spec.config: mysql.enable"], "says": "remove it"},
	{
		"spec": oss, "facts": config({"storage": {"cache_path": "/c"}}),
		"at": ["spec.config: storage.cache_path"], "says": "write_cache_path",
	},
	{"facts": config({"otlp": {"enable": false}}), "at": ["spec.config: otlp.enable"]},
	{"facts": config({"logging": {"dir": ""}}), "at": ["spec.config: logging.dir"]},
]

debug_level := config({"logging": {"level": "debug"}})

examples["toml-conflict"] := [
	{"spec": {"logging": {"level": "debug"}}, "facts": debug_level, "at": []},
	{"spec": {"logging": {"onlyLogToStdout": true}}, "facts": config({"logging": {"dir": ""}}), "at": []},
	{"spec": with_wal({}), "facts": config({"wal": {"dir": "/wal"}}), "at": []},
	{"facts": debug_level, "at": ["spec.config: logging.level"], "says": "and wins"},
	{"spec": operator_first, "facts": debug_level, "at": ["spec.config: logging.level"], "says": "which wins"},
	{
		"spec": {"objectStorage": {"s3": {"secretName": "keys"}}}, "facts": config({"storage": {"access_key_id": "a"}}),
		"at": ["spec.config: storage.access_key_id"],
	},
	{
		"spec": {"tracing": {"enabled": true, "endpoint": "e", "headers": {"a": "b"}}},
		"facts": config({"logging": {"otlp_headers": {"c": "d"}}}), "at": ["spec.config: logging.otlp_headers"],
	},
]

examples["merge-strategy"] := [
	{"spec": operator_first, "at": []},
	{"spec": {"configMergeStrategy": "OperatorFirst"}, "at": ["spec.configMergeStrategy"]},
]

test_generated_sections_hold_every_generated_key if {
	keys := policy.generated_keys with input.object.spec as {
		"objectStorage": {"s3": {"bucket": "b", "secretName": "s"}, "cache": {"cacheCapacity": "1GiB"}},
		"wal": {"kafka": {"brokerEndpoints": ["k:9092"], "sasl": {"secretRef": {"name": "k"}}}},
		"tracing": {"enabled": true, "endpoint": "e"},
	}
	{split(key, ".")[0] | some key in keys} == policy.generated_sections
}
