package lmcacheengine

# For each type of L2 adapter, the keys that it requires and those that it checks if they are there, with their value_kinds.
# It ignores all others. What is "expected" is required by some releases or in most uses.
adapter_types := {
	"aerospike": {
		"required": {"hosts": "name"},
		"optional": {
			"namespace": "text", "set_name": "text", "num_workers": "count", "max_capacity_gb": "capacity",
			"read_timeout_ms": "count", "write_timeout_ms": "count", "default_ttl_seconds": "integer",
			"target_segment_bytes": "integer", "max_record_bytes": "integer",
		},
	},
	"bigtable": {},
	"dax": {"required": {"slot_bytes": "count"}},
	"fault_inject": {},
	"fs": {
		"required": {"base_path": "name"},
		"optional": {"relative_tmp_dir": "text", "read_ahead_size": "count", "use_odirect": "boolean"},
	},
	"fs_native": {
		"required": {"base_path": "name"},
		"optional": {
			"relative_tmp_dir": "text", "read_ahead_size": "count", "use_odirect": "boolean",
			"num_workers": "count", "max_capacity_gb": "capacity",
		},
	},
	"hf3fs": {},
	"hfbucket": {"expected": {"bucket_handle": "name"}},
	"mock": {"required": {"max_size_gb": "positive", "mock_bandwidth_gb": "positive"}},
	"mooncake_store": {},
	"native_plugin": {
		"required": {"module_path": "name", "class_name": "name"},
		"optional": {"adapter_params": "object", "max_capacity_gb": "capacity"},
	},
	"nixl_native": {},
	"nixl_store": {"required": {"backend": "name", "pool_size": "count"}, "optional": {"backend_params": "object"}},
	"nixl_store_dynamic": {"expected": {"backend": "name", "backend_params": "object"}},
	"p2p": {},
	"phx": {},
	"plugin": {"required": {"module_path": "name", "class_name": "name"}, "optional": {"adapter_params": "object"}},
	"raw_block": {"expected": {"device_path": "name", "slot_bytes": "count"}},
	"resp": {
		"required": {"host": "host", "port": "count"},
		"optional": {"num_workers": "count", "max_capacity_gb": "capacity"},
	},
	"s3": {
		"required": {"s3_endpoint": "name", "s3_region": "name"},
		"optional": {
			"s3_num_io_threads": "count", "s3_prefer_http2": "boolean", "s3_enable_s3express": "boolean",
			"disable_tls": "boolean", "aws_access_key_id": "text", "aws_secret_access_key": "text", "max_capacity_gb": "number",
		},
	},
	"sagemaker-hyperpod": {},
	"valkey": {
		"required": {"startup_nodes": "endpoints"},
		"optional": {"num_workers": "count", "max_capacity_gb": "capacity", "ttl_seconds": "count"},
	},
	"valkey_rdma": {},
}

common_adapter_keys := {"eviction": "object", "serde": "object"}

# Newer releases take these keys from a variable if they are left out.
key_variables := {
	"aerospike": {"hosts": "LMCACHE_AEROSPIKE_HOSTS"},
	"resp": {"host": "LMCACHE_RESP_HOST", "port": "LMCACHE_RESP_PORT"},
}

nixl_file_backends := ["POSIX", "GDS", "GDS_MT", "HF3FS"]

nixl_backends := array.concat(nixl_file_backends, ["OBJ", "AZURE_BLOB"])

credential_keys := {"password", "token", "aws_secret_access_key"}
