package lmcacheengine_test

mounted(source, mount) := {
	"volumes": [object.union({"name": "v"}, source)],
	"volumeMounts": [object.union({"name": "v", "mountPath": "/data"}, mount)],
}

stored_in(source, mount) := object.union(raw({"base_path": "/data/l2"}), mounted(source, mount))

made_by_kubelet := {"hostPath": {"path": "/l2", "type": "DirectoryOrCreate"}}

own_key(path) := disk({"serde": {"master_key_path": path}})

examples["file-access"] := [
	{"spec": mounted({"secret": {"defaultMode": 292}}, {}), "at": []},
	{"spec": mounted({"secret": {"defaultMode": 256}}, {"name": "other"}), "at": []},
	{"spec": tagged("v0.5.6", mounted({"secret": {"defaultMode": 256}}, {})), "at": []},
	{"spec": mounted({"secret": {"defaultMode": 288}}, {}), "at": ["spec.volumes[0].secret.defaultMode"]},
	{"spec": disk({}), "at": []},
	{"spec": stored_in({"emptyDir": {}}, {"mountPath": "/data/"}), "at": []},
	{"spec": tagged("v0.5.6", raw({"base_path": "/data"})), "at": []},
	{"spec": object.union(stored_in(made_by_kubelet, {}), {"initContainers": [{}]}), "at": []},
	{"spec": stored_in({}, {"mountPath": "/dat"}), "at": config_keys(["base_path"]), "says": "in no volume"},
	{"spec": stored_in({}, {"readOnly": true}), "at": config_keys(["base_path"]), "says": "read-only"},
	{"spec": stored_in(made_by_kubelet, {}), "at": config_keys(["base_path"]), "says": "kubelet"},
	extra_adapter(posix, {"at": ["spec.extraArgs[1]: backend_params.file_path"]}),
	{"spec": object.union(own_key("/data/key"), mounted({}, {})), "at": []},
	{"spec": object.union(own_key("/etc/lmcache/keys/master"), aesgcm({})), "at": []},
	{"spec": own_key("/etc/lmcache/keys/master"), "at": config_keys(["serde.master_key_path"])},
	{"spec": object.union(keyed, extra(["--api-key-file", "/k"])), "at": ["spec.env[0].value", "spec.extraArgs[1]"]},
]
