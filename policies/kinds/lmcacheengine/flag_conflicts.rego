package lmcacheengine

# METADATA
# title: The flags fit together
# description: >-
#   The server stops at some combinations of generated flags, extraArgs and variables.
#   This only warns where releases differ, or where the server starts and then cannot be used.
# custom:
#   fix: Add or remove the flag that the message names.
deny["flag-conflict"] contains flag_fault(flag, problem, hint) if {
	extra_flags != {}
	some [flag, problem, hint] in conflicts
}

deny["flag-conflict"] contains graded(flag_fault(flag, problem, hint), "warning") if {
	extra_flags != {}
	some [flag, problem, hint] in likely_conflicts
}

flag_fault(flag, problem, hint) := fault(["extraArgs", last_position[flag]], concat(" ", [flag, problem]), hint)

# Each is the flag at fault, its problem and the fix.
conflicts contains ["--enable-tracing", "needs --otlp-endpoint", "add that flag"] if {
	last_position["--enable-tracing"]
	not last_position["--otlp-endpoint"]
}

conflicts contains ["--enable-extra-logging", "cannot be used with --disable-observability", "remove one of the two"] if {
	last_position["--enable-extra-logging"]
	last_position["--disable-observability"]
}

conflicts contains ["--disable-observability", "stops the events that go to the coordinator", hint] if {
	last_position["--disable-observability"]
	reports_events
	not predates(spec.image, flags_since["--coordinator-event-reporting"])
	hint := "remove it, or turn event reporting off"
}

conflicts contains ["--p2p-advertise-url", "needs a coordinator", "set spec.coordinator"] if {
	has_value("--p2p-advertise-url")
	not is_coordinated(spec)
	not has_value("--coordinator-url")
}

conflicts contains [flag, concat(" ", ["cannot be used with", other]), "remove one of the two"] if {
	some [flag, other] in [
		["--p2p-advertise-url", "--gds-l1-path"],
		["--p2p-advertise-url", "--l1-devdax-path"],
		["--gds-l1-path", "--l1-devdax-path"],
		["--shm-name", "--l1-devdax-path"],
	]
	has_value(flag)
	has_value(other)
}

conflicts contains ["--shm-name", "cannot be used with --l1-use-hugepages", "remove one of the two"] if {
	has_value("--shm-name")
	is_switched_on("--l1-use-hugepages")
}

conflicts contains ["--coordinator-event-transport", "kafka needs --coordinator-kafka-bootstrap-servers", "add that flag"] if {
	uses_kafka
	not has_value("--coordinator-kafka-bootstrap-servers")
}

conflicts contains ["--coordinator-kafka-topic", "must not be empty", "name a topic"] if {
	uses_kafka
	trim_space(last_value("--coordinator-kafka-topic").value) == ""
}

conflicts contains [flag, problem, "raise the grace, or lower the timeout"] if {
	[reap, grace] := ["--worker-reap-timeout-seconds", "--worker-registration-grace-seconds"]
	flag := max({name | some name in [reap, grace]; last_position[name]})
	seconds_of(grace, 3600) < seconds_of(reap, 120)
	problem := "makes the grace for a worker's registration (3600 by default) shorter than the reap timeout (120)"
}

conflicts contains [flag, sprintf("uses the port of spec.server.%s", [field]), "choose another port"] if {
	has_value("--p2p-advertise-url")
	some flag in [p2p_listen_flag, "--p2p-rpc-port"]
	port := plain_number(regex.replace(last_value(flag).value, `^.*:`, ""))
	some field in ["port", "httpPort"]
	spec.server[field] == port
	field in open_ports
}

likely_conflicts contains ["--l1-devdax-path", "needs --no-l1-use-lazy", "add that flag"] if {
	has_value("--l1-devdax-path")
	object.get(last_position, "--no-l1-use-lazy", -1) <= object.get(last_position, "--l1-use-lazy", -1)
	not is_switched_on("--l1-use-hugepages")
}

likely_conflicts contains ["--gds-l1-path", "leaves no memory for an L2 adapter to work from", "remove one of the two"] if {
	has_value("--gds-l1-path")
	has_l2
}

likely_conflicts contains ["--engine-type", "blend needs the transfer mode lmcache_driven or auto", "change the mode"] if {
	last_value("--engine-type").value == "blend"
	last_value("--supported-transfer-mode").value == "engine_driven"
}

likely_conflicts contains ["--transport", "grpc is not what the connection ConfigMap tells vLLM to speak", hint] if {
	last_value("--transport").value == "grpc"
	hint := "remove it, or give vLLM settings of your own"
}

likely_conflicts contains ["--l1-use-hugepages", "needs huge pages that the pod does not ask for", hint] if {
	is_switched_on("--l1-use-hugepages")
	not spec.resourceOverrides.limits["hugepages-2Mi"]
	hint := "set hugepages-2Mi in spec.resourceOverrides.limits"
}

reports_events if spec.coordinator.l2EventReporting == true

reports_events if {
	some flag in ["--coordinator-event-reporting", "--coordinator-l2-event-reporting"]
	last_position[flag]
}

reports_events if lower(short_variables.LMCACHE_COORDINATOR_EVENT_REPORTING) in {"1", "true", "yes"}

uses_kafka if last_value("--coordinator-event-transport").value == "kafka"

has_l2 if l2

has_l2 if last_position["--l2-adapter"]

seconds_of(flag, unset) := unset if {
	not last_position[flag]
} else := plain_number(last_value(flag).value)

default p2p_listen_flag := "--p2p-advertise-url"

p2p_listen_flag := "--p2p-listen-url" if has_value("--p2p-listen-url")

# A port on loopback leaves the same number free on the pod's address.
open_ports contains "port"

open_ports contains "httpPort" if http_is_open
