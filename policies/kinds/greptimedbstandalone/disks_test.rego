package greptimedbstandalone_test

examples["fs-incomplete"] := [
	{"spec": {"wal": {"raftEngine": {}}}, "at": []},
	{"spec": with_wal({"mountPath": ""}), "at": ["spec.wal.raftEngine.fs.mountPath"]},
	{
		"spec": {"objectStorage": {"cache": {"fs": {"mountPath": "/c"}}}},
		"at": ["spec.objectStorage.cache.fs.name", "spec.objectStorage.cache.fs.storageSize"],
	},
]

examples["storage-size"] := [
	{"spec": with_data({"useEmptyDir": true, "storageSize": "0"}), "at": []},
	{"spec": with_data({"storageSize": "0"}), "at": ["spec.datanodeStorage.fs.storageSize"]},
	{"spec": with_wal({"storageSize": "1.2.3Gi"}), "at": ["spec.wal.raftEngine.fs.storageSize"]},
]

examples["emptydir-with-claims"] := [
	{"spec": with_data({"useEmptyDir": true}), "at": []},
	{"spec": object.union(with_data({"useEmptyDir": true}), with_wal({})), "at": ["spec.datanodeStorage.fs.useEmptyDir"]},
]

cached := {"objectStorage": {"s3": s3, "cache": {"cacheCapacity": "1GiB", "fs": {"mountPath": "/cache"}}}}

examples["ignored-field"] := [
	{"spec": {"objectStorage": {"s3": s3, "cache": {}}}, "at": []},
	{"spec": {"objectStorage": {"cache": {}}}, "at": ["spec.objectStorage.cache"]},
	{"spec": with_data({"useEmptyDir": true, "storageClassName": "a"}), "at": ["spec.datanodeStorage.fs.storageClassName"]},
	{"spec": with_wal({"useEmptyDir": true}), "at": ["spec.wal.raftEngine.fs.useEmptyDir"]},
	{"spec": {"wal": {"kafka": {"tls": {"clientKeyPath": "/k"}}}}, "at": ["spec.wal.kafka.tls.clientKeyPath"]},
	{"spec": object.union(cached, release("v0.17.2")), "at": []},
	{"spec": cached, "at": ["spec.objectStorage.cache.fs", "spec.objectStorage.cache.cacheCapacity"], "says": "write_cache_path"},
	{"spec": cached, "facts": mito({"write_cache_path": "/cache/w"}), "at": ["spec.objectStorage.cache.cacheCapacity"]},
	{"spec": {"logging": {"onlyLogToStdout": true}}, "at": ["spec.logging.onlyLogToStdout"]},
	{"spec": object.union({"logging": {"onlyLogToStdout": true}}, release("v0.14.4")), "at": []},
	{"spec": {"logging": {"persistentWithData": true}}, "at": []},
	{"spec": {"logging": {"persistentWithData": true, "logsDir": "/logs"}}, "at": ["spec.logging.persistentWithData"]},
	{"spec": sasl({"username": "u", "secretRef": login}), "at": ["spec.wal.kafka.sasl.username"]},
	{"spec": {"initializer": {"image": "a"}}, "at": ["spec.initializer"]},
]
