package lmcacheengine_test

adapter(type, config) := {"l2Backend": {"raw": {"type": type, "config": config}}}

disk(config) := raw(object.union({"base_path": "/tmp/l2"}, config))

config_keys(keys) := [concat("", ["spec.l2Backend.raw.config.", key]) | some key in keys]

posix := {"backend": "POSIX", "pool_size": 1, "backend_params": {"file_path": "/a", "use_direct_io": "false"}}

examples["l2-adapter"] := [
	{"spec": disk({"read_ahead_size": null, "relative_tmp_dir": "", "use_odirect": true}), "at": []},
	{"spec": disk({"other": 1, "serde": {"type": "fp8"}}), "at": []},
	{"spec": adapter("mooncake_store", null), "at": []},
	{"spec": {"l2Backend": {"raw": {"type": "fs"}}}, "at": config_keys(["base_path"]), "says": "is required"},
	{"spec": disk({"base_path": "", "use_odirect": "true"}), "at": config_keys(["base_path", "use_odirect"])},
	{"spec": adapter("redis", {}), "at": ["spec.l2Backend.raw.type"], "severity": "warning", "says": "resp"},
	{"spec": adapter("S3", {}), "at": ["spec.l2Backend.raw.type"]},
	{"spec": adapter("hfbucket", {}), "at": config_keys(["bucket_handle"]), "severity": "warning"},
	{"spec": adapter("resp", {"host": "$(HOST)", "port": 1, "max_capacity_gb": 0}), "at": []},
	{"spec": object.union(adapter("resp", {"port": 1}), variable("LMCACHE_RESP_HOST", "a")), "at": []},
	{"spec": adapter("resp", {"host": "a:1", "port": "1", "num_workers": 1.5}), "at": config_keys(["host", "port", "num_workers"])},
	{"spec": adapter("valkey", {"startup_nodes": "a:1, [::1]:2,"}), "at": []},
	{"spec": adapter("valkey", {"startup_nodes": "a:1,b"}), "at": config_keys(["startup_nodes"])},
	{"spec": adapter("mock", {"max_size_gb": 0, "mock_bandwidth_gb": 0.5}), "at": config_keys(["max_size_gb"])},
	{"spec": adapter("aerospike", {"hosts": "a:1", "namespace": "a", "max_record_bytes": 0}), "at": []},
	{"spec": adapter("s3", {"s3_endpoint": "a", "max_capacity_gb": -1}), "at": config_keys(["s3_region"])},
	{"spec": adapter("nixl_store", posix), "at": []},
	{"spec": adapter("nixl_store", {"backend": "OBJ", "pool_size": 1}), "at": []},
	{"spec": adapter("nixl_store", {"backend": "posix", "pool_size": 1}), "at": config_keys(["backend"])},
	{
		"spec": adapter("nixl_store", {"backend": "GDS", "pool_size": 1}),
		"at": config_keys(["backend_params.file_path", "backend_params.use_direct_io"]),
	},
	{"spec": disk({"eviction": {"eviction_policy": "ARC"}}), "at": []},
	{"spec": disk({"eviction": {"policy": "LRU"}}), "at": config_keys(["eviction.eviction_policy"])},
	{"spec": disk({"eviction": "LRU", "serde": {}}), "at": config_keys(["eviction", "serde.type"])},
	{"spec": disk({"serde": {"type": "aesgcm", "master_key_path": "/k", "aes_bits": 256}}), "at": []},
	{
		"spec": tagged("v0.5.8", disk({"serde": {"type": "aesgcm", "aes_bits": 192, "key_provider": "keyring"}})),
		"at": config_keys(["serde.aes_bits", "serde.key_provider", "serde.master_key_path"]),
	},
	extra_adapter({"type": "fs", "base_path": "/a"}, {"at": []}),
	extra_adapter({"type": "fs"}, {"at": ["spec.extraArgs[1]: base_path"]}),
	extra_adapter({"base_path": "/a"}, {"at": ["spec.extraArgs[1]: type"]}),
	extra_adapter({"type": 1}, {"at": ["spec.extraArgs[1]: type"]}),
	extra_adapter(["fs"], {"at": ["spec.extraArgs[1]"], "says": "JSON object"}),
]

examples["inline-password"] := [
	{"spec": raw({"user": "u", "password": "$(PASSWORD)"}), "at": []},
	{"spec": raw({"password": "p", "aws_secret_access_key": "k"}), "at": config_keys(["password", "aws_secret_access_key"])},
	extra_adapter({"token": "t"}, {"at": ["spec.extraArgs[1]: token"]}),
]
