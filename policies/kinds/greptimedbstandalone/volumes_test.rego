package greptimedbstandalone_test

examples["volume-name"] := [
	{"spec": {"logging": {"onlyLogToStdout": true}, "base": {"volumes": [{"name": "logs"}, {"name": "tls"}]}}, "at": []},
	{"spec": {"base": {"volumes": [{"name": "logs"}]}}, "at": ["spec.base.volumes[0].name"]},
	{"spec": object.union({"tls": {"secretName": "a"}}, with_wal({"name": "tls"})), "at": ["spec.wal.raftEngine.fs.name"]},
	{"spec": with_wal({"name": "datanode"}), "at": ["spec.wal.raftEngine.fs.name"], "says": "spec.datanodeStorage.fs.name"},
	{"spec": with_data({"name": "Data"}), "at": ["spec.datanodeStorage.fs.name"]},
]

mounting(name, path) := main({"volumeMounts": [{"name": name, "mountPath": path}]})

examples["mount-path"] := [
	{"spec": mounting("datanode", "/etc/greptimedb/tls"), "at": []},
	{"spec": mounting("datanode", "/etc/greptimedb/"), "at": ["spec.base.main.volumeMounts[0].mountPath"]},
	{
		"spec": {"logging": {"logsDir": "/data/greptimedb"}},
		"at": ["spec.datanodeStorage.fs.mountPath"], "says": "spec.logging.logsDir",
	},
]

examples["mount-unknown"] := [
	{"spec": mounting("config", "/a"), "at": []},
	{"spec": mounting("datanod", "/a"), "at": ["spec.base.main.volumeMounts[0].name"]},
	{
		"spec": {"base": {"initContainers": [{"volumeMounts": [{"name": "tls"}]}]}},
		"at": ["spec.base.initContainers[0].volumeMounts[0].name"],
	},
]
