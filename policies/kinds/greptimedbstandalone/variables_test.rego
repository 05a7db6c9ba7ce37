package greptimedbstandalone_test

page_cache := variable("REGION_ENGINE__MITO__PAGE_CACHE_SIZE", "64MB")

examples["variable-type"] := [
	{"spec": variable("ENABLE_TELEMETRY", "FALSE"), "at": []},
	{"spec": variable("HTTP__BODY_LIMIT", "+0010"), "at": []},
	{"spec": variable("HEARTBEAT_ENV_VARS", "A,B"), "at": []},
	{"spec": variable("HTTP__TIMEOUT", "$(TIMEOUT)"), "at": []},
	{"spec": variable("REGION_ENGINE[0]__MITO__NUM_WORKERS", "1"), "at": []},
	{"spec": variable("MAX_CONCURRENT_QUERIES", "many"), "at": []},
	{"spec": variable("SLOW_QUERY", "off"), "at": []},
	{"spec": secret_variable("HTTP__TIMEOUT"), "at": []},
	{"spec": variable("HTTP__TIMEOUT", "30"), "facts": config({"http": {"timeout": "1s"}}), "at": []},
	{"spec": object.union(release("v0.17.2"), variable("HTTP__TIMEOUT", "")), "at": []},
	{"spec": page_cache, "facts": mito({}), "at": []},
	{"spec": page_cache, "at": [first_variable], "says": "[[region_engine]]"},
	{"spec": variable("http__timeout", "30"), "at": [first_variable], "says": "reads it as an integer"},
	{"spec": variable("HTTP__TIMEOUT", ""), "at": [first_variable]},
	{"spec": variable("HTTP__ADDR", "4000"), "at": [first_variable]},
	{"spec": variable("HTTP__CORS_ALLOWED_ORIGINS", "a,b"), "at": [first_variable]},
	{"spec": object.union(oss, variable("STORAGE__ACCESS_KEY_SECRET", "1e5")), "at": [first_variable], "says": "a float"},
	{"spec": object.union(wrapped, page_cache), "at": [first_variable], "severity": "warning"},
	{"spec": object.union(started(["-c", "/own"]), page_cache), "at": [first_variable], "severity": "warning"},
	{"spec": main({"extraArgs": ["--env-prefix=DB"], "env": [{"name": "DB__HTTP", "value": "a"}]}), "at": [first_variable]},
	{"spec": main({"extraArgs": ["--env-prefix="], "env": [{"name": "HTTP", "value": "a"}]}), "at": [first_variable]},
	{
		"spec": main({"env": [{"name": "GREPTIMEDB_STANDALONE__HTTP__TIMEOUT", "value": value} | some value in ["1", "1s"]]}),
		"at": [],
	},
]

examples["variable-no-effect"] := [
	{"spec": variable("HTTP__TIMEOUT", "1s"), "at": []},
	{"spec": variable("LOGGING__OTLP_HEADERS__A", "b"), "at": []},
	{"spec": object.union(started([]), variable("LOGGING__LEVEL", "debug")), "at": []},
	{"spec": variable("LOGGING__LEVEL", "debug"), "at": [first_variable], "says": "use spec.logging.level"},
	{"spec": variable("SLOW_QUERY__TTL", "1d"), "at": [first_variable], "says": "use spec.slowQuery"},
	{"spec": page_cache, "facts": mito({}), "at": [first_variable], "says": "use spec.config"},
	{"spec": variable("HTTP__ADDR", "0.0.0.0:1"), "at": [first_variable], "says": "use spec.httpPort"},
	{"spec": variable("STORAGE__BUCKET", "b"), "at": [first_variable], "says": "read only when"},
	{"spec": variable("HTTP__TIMEOT", "1s"), "at": [first_variable], "says": "not a key"},
	{"spec": variable("OTLP__ENABLE", "false"), "at": [first_variable], "says": "not read"},
	{"spec": main({"env": [{"name": "GREPTIMEDB_FRONTEND__HTTP__TIMEOUT"}]}), "at": [first_variable], "says": "prefix"},
]
