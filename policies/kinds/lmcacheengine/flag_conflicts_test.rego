package lmcacheengine_test

first_flag := ["spec.extraArgs[0]"]

coordinated(arguments) := {"coordinator": {"l2EventReporting": true}, "extraArgs": arguments}

huge_pages := {"resourceOverrides": {"limits": {"hugepages-2Mi": "8Gi"}}}

examples["flag-conflict"] := [
	{"spec": extra(["--enable-tracing", "--otlp-endpoint=a", "--disable-observability", "--p2p-advertise-url="]), "at": []},
	{"spec": extra(["--enable-tracing"]), "at": first_flag, "says": "--otlp-endpoint"},
	{"spec": extra(["--enable-extra-logging", "--disable-observability"]), "at": first_flag},
	{"spec": coordinated(["--disable-observability"]), "at": first_flag},
	{"spec": tagged("v0.5.2", coordinated(["--disable-observability"])), "at": []},
	{"spec": extra(["--disable-observability", "--coordinator-event-reporting"]), "at": first_flag},
	{"spec": object.union(variable("LMCACHE_COORDINATOR_EVENT_REPORTING", "Yes"), extra(["--disable-obs"])), "at": first_flag},
	{"spec": extra(["--p2p-advertise-url=a:1"]), "at": first_flag, "says": "coordinator"},
	{"spec": extra(["--p2p-advertise-url=a:1", "--coordinator-url=http://c"]), "at": []},
	{"spec": object.union(variable("LMCACHE_COORDINATOR_URL", "http://c"), extra(["--p2p-advertise-url=a:1"])), "at": []},
	{"spec": coordinated(["--p2p-advertise-url=a:1", "--gds-l1-path=/a"]), "at": first_flag},
	{"spec": coordinated(["--p2p-advertise-url=$(IP):8080"]), "at": first_flag, "says": "spec.server.httpPort"},
	{"spec": coordinated(["--p2p-advertise-url=a:5555", "--p2p-listen-url=a:1"]), "at": []},
	{"spec": coordinated(["--p2p-rpc-port=5555", "--p2p-advertise-url=a:1"]), "at": first_flag},
	{"spec": extra(["--l1-devdax-path=/a", "--no-l1-use-lazy", "--shm-name", ""]), "at": []},
	{"spec": extra(["--l1-devdax-path=/a"]), "at": first_flag, "severity": "warning", "says": "--no-l1-use-lazy"},
	{"spec": extra(["--l1-devdax-path=/a", "--no-l1-use-lazy", "--l1-use-lazy"]), "at": first_flag, "severity": "warning"},
	{"spec": extra(["--shm-name=a", "--l1-devdax-path=/a", "--no-l1-use-lazy"]), "at": first_flag},
	{"spec": object.union(huge_pages, extra(["--shm-name=a", "--l1-use-hugepages"])), "at": first_flag},
	{"spec": extra(["--shm-name=a", "--l1-use-hugepages", "--no-l1-use-hugepages"]), "at": []},
	{"spec": extra(["--l1-use-hugepages"]), "at": first_flag, "severity": "warning", "says": "hugepages-2Mi"},
	{"spec": extra(["--coordinator-event-transport=kafka"]), "at": first_flag},
	{
		"spec": extra(["--coordinator-kafka-topic=", "--coordinator-event-transport=kafka", "--coordinator-kafka-bootstrap-servers=a"]),
		"at": first_flag,
	},
	{"spec": extra(["--worker-reap-timeout-seconds=3600"]), "at": []},
	{"spec": extra(["--worker-reap-timeout-seconds=3601"]), "at": first_flag},
	{"spec": extra(["--worker-registration-grace-seconds=60"]), "at": first_flag},
	{"spec": extra(["--worker-registration-grace-seconds=60", "--worker-reap-timeout-seconds=$(A)"]), "at": []},
	{"spec": object.union(resp({}), extra(["--gds-l1-path=/a"])), "at": first_flag, "severity": "warning"},
	{"spec": extra(["--gds-l1-path=/a", "--l2-adapter={}"]), "at": first_flag, "severity": "warning"},
	{"spec": extra(["--engine-type=blend", "--supported-transfer-mode=engine_driven"]), "at": first_flag, "severity": "warning"},
	{"spec": extra(["--transport=grpc"]), "at": first_flag, "severity": "warning"},
]
