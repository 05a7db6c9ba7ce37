package greptimedbstandalone_test

examples["one-wal"] := [
	{"spec": {"wal": {"kafka": kafka}}, "at": []},
	{"spec": {"wal": {"kafka": kafka, "raftEngine": {}}}, "at": ["spec.wal"]},
]

no_brokers := {"wal": {"kafka": {"brokerEndpoints": []}}}

kafka_in_config := config({"wal": {"provider": "kafka"}})

examples["kafka-brokers"] := [
	{"spec": no_brokers, "facts": config({"wal": {"broker_endpoints": ["k:1"]}}), "at": []},
	{"spec": no_brokers, "at": ["spec.wal.kafka.brokerEndpoints"]},
	{"spec": variable("WAL__BROKER_ENDPOINTS", "a:1,b:2"), "facts": kafka_in_config, "at": []},
	{"spec": no_brokers, "facts": config({"wal": {"provider": "raft_engine"}}), "at": []},
	{"facts": kafka_in_config, "at": ["spec.config: wal.provider"]},
	{
		"spec": {"base": {"hostNetwork": true}}, "facts": kafka_in_config,
		"at": ["spec.config: wal.provider"], "severity": "warning",
	},
	{"spec": {"wal": {"kafka": {"brokerEndpoints": ["k"]}}}, "at": ["spec.wal.kafka.brokerEndpoints"], "severity": "warning"},
]

sasl(fields) := {"wal": {"kafka": object.union(kafka, {"sasl": fields})}}

login := {"name": "login", "usernameKey": "user", "passwordKey": "pass"}

examples["kafka-sasl"] := [
	{
		"spec": sasl({}), "facts": config({"wal": {"sasl": {}}}),
		"at": ["spec.config: wal.sasl", "spec.config: wal.sasl", "spec.config: wal.sasl"],
	},
	{"spec": sasl({}), "at": []},
	{"spec": sasl({"type": "PLAIN", "secretRef": login}), "at": []},
	{"spec": sasl({"type": "PLAIN", "username": "u"}), "facts": config({"wal": {"sasl": {"password": "p"}}}), "at": []},
	{"spec": sasl({"secretRef": login}), "at": ["spec.wal.kafka.sasl.type"]},
	{"spec": sasl({"type": "PLAIN"}), "at": ["spec.wal.kafka.sasl.username", "spec.wal.kafka.sasl.password"]},
	{
		"spec": sasl({}), "facts": config({"wal": {"sasl": {"type": "PLAIN", "username": "u"}}}),
		"at": ["spec.config: wal.sasl.type"],
	},
]
