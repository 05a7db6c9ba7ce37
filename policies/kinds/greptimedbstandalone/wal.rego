package greptimedbstandalone

# METADATA
# title: The WAL is local or in Kafka
# description: The database has one write-ahead log.
# custom:
#   fix: Keep one of raftEngine and kafka.
#   waivable: false
deny["one-wal"] contains {"path": ["spec", "wal"], "message": "sets raftEngine and kafka", "hint": "keep one"} if {
	spec.wal.raftEngine
	spec.wal.kafka
}

# Undefined if only the pod will know it.
wal_provider := found if {
	found := overrides["wal.provider"].value
} else := "kafka" if {
	not overrides["wal.provider"]
	spec.wal.kafka
	file_is_read
} else := "raft_engine" if {
	not overrides["wal.provider"]
}

uses_kafka if wal_provider == "kafka"

# METADATA
# title: A Kafka WAL has brokers
# description: >-
#   The database stops at start-up without them. They may also come from config or env. This only warns
#   if envFrom may supply them, if the default of localhost may be meant, and of a broker without a port.
# custom:
#   fix: List the brokers as host:port.
deny["kafka-brokers"] contains unless_local(finding) if {
	uses_kafka
	finding := absence("wal.broker_endpoints", effective("wal.provider"), "list at least one, as host:port")
}

deny["kafka-brokers"] contains softened(fault(entry, problem, "write each as host:port"), "so it is not reached") if {
	uses_kafka
	entry := effective("wal.broker_endpoints")
	some broker in entry.value
	is_string(broker)
	not regex.match(`^[^\s/,]+:\d+$`, broker)
	problem := "has a broker that is not host:port"
}

unless_local(finding) := softened(finding, "unless a broker listens on localhost") if {
	not spec.wal.kafka
	not overrides["wal.broker_endpoints"]
	object.filter(spec.base, ["additionalContainers", "initContainers", "hostNetwork"]) != {}
} else := finding

# METADATA
# title: SASL has a mechanism, a user name and a password
# description: >-
#   The database stops at start-up on a part of them. Each may also come from config or env.
#   This only warns if envFrom may supply the rest.
# custom:
#   fix: Set type, and secretRef for the login.
deny["kafka-sasl"] contains finding if {
	uses_kafka
	parts := [effective(name) | some name in ["wal.sasl.type", "wal.sasl.username", "wal.sasl.password"]]
	cause := array.concat(parts, [config_entry("wal.sasl") | file_is_read])[0]
	some name, hint in {
		"wal.sasl.type": "use PLAIN, SCRAM-SHA-256 or SCRAM-SHA-512",
		"wal.sasl.username": "add it, or a secretRef",
		"wal.sasl.password": "add a secretRef that holds it",
	}
	finding := absence(name, cause, hint)
}

deny["config-value"] contains fault(entry, "cannot start a topic's name", "use letters, digits and dashes") if {
	uses_kafka
	entry := text_override("wal.topic_name_prefix")
	not regex.match(`[-\w:]`, entry.value)
}

deny["config-value"] contains fault(entry, "is another name of wal.max_batch_bytes, which is set too", "keep one") if {
	uses_kafka
	entry := overrides["wal.max_batch_size"]
	overrides["wal.max_batch_bytes"]
}

warn["ignored-field"] contains {
	"path": ["spec", "wal", "kafka", "tls", name],
	"message": sprintf("has no effect without %s", [partner]),
	"hint": "set both, or neither",
} if {
	tls := spec.wal.kafka.tls
	some name, partner in {"clientCertPath": "clientKeyPath", "clientKeyPath": "clientCertPath"}
	tls[name] != ""
	object.get(tls, partner, "") == ""
}
