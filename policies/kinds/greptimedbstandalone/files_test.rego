package greptimedbstandalone_test

watched := users("watch_file_user_provider:/etc/greptimedb/users")

kafka_tls(fields) := {"wal": {"kafka": object.union(kafka, {"tls": fields})}}

examples["file-missing"] := [
	{"spec": mounting("own", "/etc/greptimedb/users"), "facts": watched, "at": []},
	{"facts": users("static_user_provider:file:/data/greptimedb/users"), "at": []},
	{"spec": started(["-c", "/etc/greptimedb/config.toml"]), "at": []},
	{"spec": kafka_tls({"serverCaCertPath": "/etc/ssl/certs/ca.pem", "clientKeyPath": "/unpaired"}), "at": []},
	{"facts": watched, "at": at_users},
	{"spec": release("v0.17.2"), "facts": watched, "at": at_users, "severity": "warning", "says": "no password"},
	{"facts": users("static_user_provider:file:"), "at": at_users},
	{"facts": users("static_user_provider:file:/users"), "at": at_users, "severity": "warning"},
	{"spec": started(["-c", "/etc/greptimedb/other.toml"]), "at": ["spec.base.main.args[2]"]},
	{
		"facts": server_tls("mysql", {"mode": "prefer", "key_path": "/etc/greptimedb/tls/tls.key"}),
		"at": ["spec.config: mysql.tls.key_path"],
	},
	{
		"spec": kafka_tls({"clientCertPath": "/c", "clientKeyPath": "/k"}), "severity": "warning",
		"at": ["spec.wal.kafka.tls.clientCertPath", "spec.wal.kafka.tls.clientKeyPath"],
	},
]
