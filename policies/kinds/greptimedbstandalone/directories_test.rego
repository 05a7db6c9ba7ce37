package greptimedbstandalone_test

home(path) := {"datanodeStorage": {"dataHome": path}}

data_home(path) := config({"storage": {"data_home": path}})

at_data_home := ["spec.config: storage.data_home"]

own_volume(source) := object.union(mounting("own", "/mnt"), {"base": {"volumes": [object.union({"name": "own"}, source)]}})

examples["data-off-volume"] := [
	{"spec": home("/data/greptimedb//db/"), "at": []},
	{"spec": home("/data/greptimedb/a/../db"), "at": []},
	{"spec": object.union(home("/mnt/db"), mounting("own", "/mnt")), "at": []},
	{"spec": main({"workingDir": "/data/greptimedb"}), "facts": data_home("./db"), "at": []},
	{"spec": operator_first, "facts": data_home("/db"), "at": []},
	{"spec": extra(["--data-home=/data/greptimedb"]), "facts": data_home("/db"), "at": []},
	{"spec": variable("STORAGE__DATA_HOME", "/db"), "at": []},
	{"spec": sasl({}), "facts": config({"wal": {"dir": "/wal"}}), "at": []},
	{"spec": started(["-c", "/own"]), "at": []},
	{"spec": home("/data/greptimedb2"), "at": ["spec.datanodeStorage.dataHome"]},
	{"spec": home("/data/greptimedb/../db"), "at": ["spec.datanodeStorage.dataHome"]},
	{"spec": home("/db"), "facts": data_home("/data/greptimedb"), "at": ["spec.datanodeStorage.dataHome"]},
	{"facts": data_home("./greptimedb_data"), "at": at_data_home},
	{"facts": config({"wal": {"dir": "/wal"}}), "at": ["spec.config: wal.dir"]},
	{"spec": extra(["--data-home", "/db"]), "at": [first_extra]},
	{"spec": object.union(started([]), variable("STORAGE__DATA_HOME", "/db")), "at": [first_variable]},
	{"spec": wrapped, "facts": data_home("/db"), "at": at_data_home, "severity": "warning"},
	{"facts": data_home("/data/greptimedb/logs/db"), "at": at_data_home, "severity": "warning"},
	{"spec": own_volume({"emptyDir": {}}), "facts": data_home("/mnt"), "at": at_data_home, "severity": "warning"},
	{"spec": started([]), "at": ["spec.base.main.args"], "severity": "warning"},
]

locked := main({"securityContext": {"readOnlyRootFilesystem": true}})

examples["directory-read-only"] := [
	{"spec": locked, "at": []},
	{"spec": locked, "facts": mito({"write_cache_path": "/unused", "index": {"aux_path": ""}}), "at": []},
	{"facts": config({"logging": {"dir": "/logs"}}), "at": []},
	{"spec": locked, "facts": config({"logging": {"dir": "/logs"}}), "at": ["spec.config: logging.dir"]},
	{"facts": data_home("/etc/greptimedb/data"), "at": at_data_home},
	{"spec": own_volume({"secret": {}}), "facts": data_home("/mnt/db"), "at": at_data_home},
	{"spec": main({"volumeMounts": [{"mountPath": "/mnt", "readOnly": true}]}), "facts": data_home("/mnt"), "at": at_data_home},
	{
		"spec": locked, "facts": mito({"enable_write_cache": true, "write_cache_path": "/cache"}),
		"at": ["spec.config: region_engine[0].mito.write_cache_path"],
	},
]
