package greptimedbstandalone_test

zone(name) := config({"default_timezone": name})

at_zone := ["spec.config: default_timezone"]

any_origin := {"cors_allowed_origins": ["*"]}

examples["config-value"] := [
	{"facts": config({"wal": {"provider": "noop"}}), "at": ["spec.config: wal.provider"]},
	{"spec": variable("WAL__PROVIDER", "noop"), "at": [first_variable]},
	{"spec": variable("WAL__PROVIDER", "noop"), "facts": config({"wal": {"provider": "raft_engine"}}), "at": []},
	{"spec": object.union(operator_first, sasl({})), "facts": config({"wal": {"provider": "noop"}}), "at": []},
	{"spec": started([]), "facts": config({"wal": {"provider": "noop"}}), "at": []},
	{"spec": started(["-c=/etc/greptimedb//config.toml"]), "facts": zone("a"), "at": at_zone},
	{"spec": mounting("own", "/etc/greptimedb/config.toml"), "facts": zone("a"), "at": []},
	{"spec": main({"command": ["sh"], "args": ["a"]}), "facts": zone("a"), "at": at_zone, "severity": "warning"},
	{"facts": config({"runtime": {"global_rt_size": "10", "compact_rt_size": 0}}), "at": ["spec.config: runtime.compact_rt_size"]},
	{"facts": config({"init_regions_parallelism": 0}), "at": ["spec.config: init_regions_parallelism"], "severity": "warning"},
	{"facts": zone("america/Argentina/Salta"), "at": []},
	{"facts": zone("UTC"), "at": []},
	{"facts": zone("System"), "at": []},
	{"facts": zone("-08:30"), "at": []},
	{"facts": zone("Asia/Beijing"), "at": at_zone},
	{"facts": zone("+24:00"), "at": at_zone},
	{"facts": zone("UTC+8:00"), "at": at_zone},
	{"facts": config({"default_column_prefix": `""`}), "at": []},
	{"facts": config({"default_column_prefix": "1st"}), "at": ["spec.config: default_column_prefix"]},
	{"spec": release("v0.17.2"), "facts": config({"default_column_prefix": "1st"}), "at": []},
	{"facts": config({"http": any_origin}), "at": ["spec.config: http.cors_allowed_origins"]},
	{"facts": config({"http": object.union(any_origin, {"enable_cors": false})}), "at": []},
	{"facts": config({"wal": {"file_size": "1024 MB"}, "metadata_store": {"file_size": ".25G"}}), "at": []},
	{"facts": config({"wal": {"file_size": "4096"}}), "at": []},
	{"facts": config({"wal": {"file_size": "1.5GiB"}}), "at": ["spec.config: wal.file_size"]},
	{"facts": config({"metadata_store": {"purge_threshold": 1}}), "at": ["spec.config: metadata_store.purge_threshold"]},
	{"spec": secret_variable("WAL__PURGE_THRESHOLD"), "facts": config({"wal": {"file_size": "2G"}}), "at": []},
	{
		"facts": config({"wal": {"prefill_log_files": true, "enable_log_recycle": false}}),
		"at": ["spec.config: wal.prefill_log_files"],
	},
	{
		"spec": sasl({}), "facts": config({"wal": {"topic_name_prefix": "", "max_batch_size": 1, "max_batch_bytes": 1}}),
		"at": ["spec.config: wal.topic_name_prefix", "spec.config: wal.max_batch_size"],
	},
	{"spec": started(["--http-addr=[::]:80", "--mysql-addr=0.0.0.0:0"]), "at": []},
	{"spec": started(["--http-addr=localhost:80"]), "at": ["spec.base.main.args[2]"]},
	{"spec": started(["--rpc-addr=127.0.0.1:3001"]), "at": ["spec.base.main.args[2]"], "says": "reserves"},
]
