package greptimedbstandalone_test

second_extra := "spec.base.main.extraArgs[1]"

examples["command-line"] := [
	{"spec": extra(["-i", "--log-level=info", "--user-provider", "$(USERS)", "$(MORE)", "--"]), "at": []},
	{"spec": main({"args": ["--log-dir", "/a", "standalone", "start", "-c/b", "--log-dir=/c"]}), "at": []},
	{"spec": main({"command": ["/greptime/bin/greptime", "standalone"], "args": ["start", "-ic", "-"]}), "at": []},
	{"spec": main({"command": ["sh", "-c"], "args": ["exec greptime --any"]}), "at": []},
	{"spec": main({"image": "example.com/own", "args": ["serve", "--any"]}), "at": []},
	{"spec": main({"args": ["frontend", "start", "--any"]}), "at": []},
	{"spec": main({"args": ["$(ROLE)", "start"]}), "at": []},
	{"spec": object.union(release("v0.7.2"), extra(["--opentsdb-addr", "a"])), "at": []},
	{"spec": extra(["--opentsdb-addr", "a"]), "at": [first_extra], "says": "removed in v0.8.0"},
	{"spec": object.union(release("v0.17.2"), extra(["--tls-watch"])), "at": [first_extra], "says": "only from v1.0.0"},
	{"spec": extra(["--log-levl", "info"]), "at": [first_extra], "says": "not a flag"},
	{"spec": object.union(release("latest"), extra(["--new"])), "at": [first_extra], "severity": "warning"},
	{"spec": object.union(release("v9.0.0"), extra(["--new"])), "at": [first_extra], "severity": "warning"},
	{"spec": object.union(release("latest"), extra(["--rpc-addr=a"])), "at": [first_extra], "says": "spec.rpcPort"},
	{"spec": object.union(wrapped, extra(["-c", "a"])), "at": [first_extra], "severity": "warning"},
	{"spec": object.union(with_tls, extra(["--tls-mode=prefer"])), "at": [first_extra], "says": "spec.tls"},
	{"spec": extra(["-i", "--influxdb-enable"]), "at": [second_extra], "says": "give it once"},
	{"spec": extra(["--help"]), "at": [first_extra]},
	{"spec": extra(["--log-level", "-i"]), "at": [first_extra], "says": "lacks its value"},
	{"spec": extra(["--influxdb-enable=true"]), "at": [first_extra], "says": "takes no value"},
	{"spec": extra(["--influxdb-enable", "true"]), "at": [second_extra]},
	{"spec": extra(["--", "-i"]), "at": [second_extra]},
	{"spec": extra(["--log-level info"]), "at": [first_extra]},
	{"spec": extra(["--tls-mode", "verify_ca"]), "at": [first_extra], "says": "verify-ca"},
	{"spec": main({"args": ["-i", "standalone", "start"]}), "at": ["spec.base.main.args[0]"], "says": "stands before"},
	{"spec": main({"args": ["standalone start"]}), "at": ["spec.base.main.args[0]"], "says": "separate words"},
	{"spec": main({"command": ["greptime", "standalone", "start"]}), "at": ["spec.base.main.command"]},
]
