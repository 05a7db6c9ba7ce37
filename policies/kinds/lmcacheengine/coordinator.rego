package lmcacheengine

import data.lib.hosts

# METADATA
# title: A coordinator has either a reference or a URL
# description: The servers register at one address.
# custom:
#   fix: Set either ref.name or url.
#   waivable: false
deny["coordinator-one-of"] contains fault(["coordinator"], message, "set exactly one") if {
	is_object(spec.coordinator)
	targets := [path | some path in [["ref", "name"], ["url"]]; not object.get(spec.coordinator, path, "") in {"", null}]
	message := {0: "has neither ref.name nor url", 2: "has both ref.name and url"}[count(targets)]
}

# METADATA
# title: The coordinator's intervals are positive
# description: The server waits this many seconds between reports.
# custom:
#   fix: Use a number above 0.
deny["coordinator-interval"] contains fault(["coordinator", field], message, "use a number of seconds above 0") if {
	spec.coordinator
	some field in ["heartbeatInterval", "l2EventFlushInterval"]
	seconds := spec.coordinator[field]
	is_number(seconds)
	seconds <= 0
	message := sprintf("%v is not an interval", [seconds])
}

# METADATA
# title: The coordinator and the engine have different names
# description: Each needs a Service of its own name.
# custom:
#   fix: Rename one of the two.
deny["coordinator-same-name"] contains fault(
	["coordinator", "ref", "name"],
	"is the engine's own name, and both need the Service of that name",
	"rename one of the two",
) if {
	spec.coordinator.ref.name == engine_name
}

# METADATA
# title: The coordinator's URL is HTTP or HTTPS, with a host
# description: The server could not register otherwise.
# custom:
#   fix: Write it like http://coordinator:9300.
deny["coordinator-url"] contains fault(
	["coordinator", "url"],
	"is not an http or https URL with a host",
	`write it like "http://coordinator:9300"`,
) if {
	is_string(spec.coordinator.url)
	spec.coordinator.url != ""
	not hosts.is_http_url(spec.coordinator.url)
}

# METADATA
# title: Each server announces its own address
# description: With advertiseIP, the servers of all nodes announce the same one.
# custom:
#   fix: Remove it, so that each pod's address is used.
warn["advertise-ip"] contains fault(
	["coordinator", "advertiseIP"],
	"makes every node announce one address",
	"remove it, so that each pod's own is used",
) if {
	advertises
}

advertises if not spec.coordinator.advertiseIP in {"", null}
