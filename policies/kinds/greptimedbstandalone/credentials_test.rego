package greptimedbstandalone_test

examples["inline-credential"] := [
	{"facts": config({"storage": {"account_name": "a", "account_key": ""}}), "at": []},
	{"spec": sasl({"password": "p"}), "at": ["spec.wal.kafka.sasl.password"]},
	{
		"facts": config({"storage": {"providers": [{"type": "Gcs", "credential": "c"}]}}),
		"at": ["spec.config: storage.providers[0].credential"],
	},
	{"facts": config({"user_provider": "static_user_provider:file:/a=b", "logging": {"otlp_headers": {"x-db": "a"}}}), "at": []},
	{"spec": extra(["--user-provider", "static_user_provider:cmd:a=$(PASSWORD)"]), "at": []},
	{"spec": secret_variable("STORAGE__SECRET_ACCESS_KEY"), "at": []},
	{"facts": users("static_user_provider:cmd:a=b"), "at": at_users},
	{"facts": config({"logging": {"otlp_headers": {"X-Api-Key": "a"}}}), "at": ["spec.config: logging.otlp_headers.X-Api-Key"]},
	{"spec": {"tracing": {"headers": {"Authorization": "a"}}}, "at": ["spec.tracing.headers.Authorization"]},
	{"spec": extra(["--user-provider=static_user_provider:cmd:a=b"]), "at": [first_extra]},
	{"spec": variable("STORAGE__SECRET_ACCESS_KEY", "a"), "at": [first_variable]},
]
