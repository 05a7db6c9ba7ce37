package greptimedbstandalone_test

server_tls(server, fields) := config({server: {"tls": fields}})

with_tls := {"tls": {"secretName": "cert"}}

keyless := {"mode": "require", "cert_path": "/c"}

examples["tls-incomplete"] := [
	{"spec": with_tls, "facts": server_tls("mysql", keyless), "at": []},
	{"spec": variable("MYSQL__TLS__KEY_PATH", "/k"), "facts": server_tls("mysql", keyless), "at": []},
	{"spec": release("v0.17.2"), "facts": server_tls("mysql", keyless), "at": []},
	{"spec": extra(["--tls-mode=require"]), "at": []},
	{"facts": server_tls("grpc", {"mode": "prefer"}), "at": []},
	{"facts": server_tls("mysql", keyless), "at": ["spec.config: mysql.tls.mode"], "says": "key_path"},
	{"facts": server_tls("grpc", object.union(keyless, {"key_path": ""})), "at": ["spec.config: grpc.tls.key_path"]},
	{
		"spec": release("latest"), "facts": server_tls("postgres", keyless),
		"at": ["spec.config: postgres.tls.mode"], "severity": "warning",
	},
	{"spec": object.union(release("v0.17.2"), extra(["--tls-mode=require", "--tls-key-path=/k"])), "at": [first_extra]},
]

examples["flag-no-effect"] := [
	{"spec": extra(["--tls-mode=require", "--tls-cert-path=/c", "--tls-key-path=/k"]), "at": []},
	{"spec": object.union(with_tls, extra(["--tls-watch"])), "at": []},
	{"spec": extra(["--tls-mode=require"]), "at": [first_extra]},
	{"spec": extra(["--log-dir="]), "at": [first_extra]},
]
