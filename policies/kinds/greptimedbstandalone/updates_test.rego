package greptimedbstandalone_test

examples["claim-immutable"] := [
	{"old_spec": {}, "spec": with_data({"name": "", "storageSize": "10240Mi", "storageRetainPolicy": "Delete"}), "at": []},
	{"old_spec": with_data({"useEmptyDir": true}), "spec": with_data({"useEmptyDir": true, "name": "b"}), "at": []},
	{"old_spec": with_data({"storageSize": "1.2.3Gi"}), "spec": {}, "at": []},
	{"old_spec": {}, "spec": with_data({"useEmptyDir": true}), "at": ["spec.datanodeStorage.fs.useEmptyDir"]},
	{"old_spec": {}, "spec": with_wal({}), "at": ["spec.wal.raftEngine.fs"]},
	{"old_spec": with_wal({}), "spec": {}, "at": ["spec.wal.raftEngine.fs"]},
	{
		"old_spec": with_wal({}), "spec": with_wal({"storageSize": "2Gi", "storageClassName": "", "labels": {"a": "b"}}),
		"at": [
			"spec.wal.raftEngine.fs.storageSize",
			"spec.wal.raftEngine.fs.storageClassName",
			"spec.wal.raftEngine.fs.labels",
		],
	},
]

examples["data-moved"] := [
	{"old_spec": {}, "spec": {"datanodeStorage": {"dataHome": ""}, "wal": {"raftEngine": {}}}, "at": []},
	{"old_spec": with_wal({}), "spec": with_wal({"mountPath": "/w"}), "at": ["spec.wal.raftEngine.fs.mountPath"]},
	{
		"old_spec": {}, "spec": {"wal": {"kafka": kafka}, "objectStorage": {"s3": s3}},
		"at": ["spec.wal", "spec.objectStorage"],
	},
	{
		"old_spec": {"objectStorage": {"s3": s3}}, "spec": {"objectStorage": {"s3": object.union(s3, {"root": "y"})}},
		"at": ["spec.objectStorage.s3.root"],
	},
	{"old_spec": {}, "spec": {"config": "new"}, "facts": data_home("/data/greptimedb"), "at": []},
	{"old_spec": {"config": "same"}, "spec": {"config": "same"}, "facts": data_home("/data/greptimedb/a"), "at": []},
	{"old_spec": {}, "spec": {"config": "new"}, "facts": data_home("/data/greptimedb/a"), "at": at_data_home},
	{
		"old_spec": {"config": "old"}, "spec": {}, "at": at_data_home,
		"facts": {"documents": {"old_config": data_home("/data/greptimedb/a").documents.config}},
	},
	{
		"old_spec": {"config": "same"}, "spec": object.union({"config": "same"}, operator_first),
		"facts": data_home("/data/greptimedb/a"), "at": at_data_home,
	},
	{"old_spec": extra(["--data-home=/a"]), "spec": extra(["-i", "--data-home", "/a"]), "at": []},
	{"old_spec": {}, "spec": extra(["--data-home", "/a"]), "at": ["spec.base.main.extraArgs"]},
	{"old_spec": variable("STORAGE__ROOT", "a"), "spec": variable("STORAGE__ROOT", "b"), "at": ["spec.base.main.env"]},
]
