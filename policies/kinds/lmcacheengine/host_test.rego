package lmcacheengine_test

examples["isolated-amd"] := [
	{"spec": {"gpuVendor": "amd"}, "at": []},
	{"spec": {"gpuVendor": "amd", "isolatedIPC": true}, "at": ["spec.isolatedIPC"]},
]

shm(is_isolated, source) := {
	"isolatedIPC": is_isolated,
	"volumes": [object.union({"name": "shm"}, source)],
	"volumeMounts": [{"name": "shm", "mountPath": "/dev/shm/"}],
}

examples["shm-shadowed"] := [
	{"spec": shm(true, {"emptyDir": {}}), "at": []},
	{"spec": shm(false, {"hostPath": {"path": "/dev/shm"}}), "at": []},
	{"spec": shm(false, {"hostPath": {"path": "/tmp"}}), "at": ["spec.volumeMounts[0]"]},
	{"spec": shm(false, {"emptyDir": {}}), "at": ["spec.volumeMounts[0]"]},
]

examples["host-ipc-ignored"] := [
	{"spec": {"hostIPC": true, "isolatedIPC": false}, "at": []},
	{"spec": {"hostIPC": true}, "at": ["spec.hostIPC"]},
]

examples["host-access"] := [
	{"at": []},
	{"spec": {"privileged": true, "hostNetwork": true}, "at": ["spec.privileged", "spec.hostNetwork"]},
]

examples["amd-setup"] := [
	{"spec": {"gpuVendor": "amd", "nodeSelector": {"a": "b"}, "privileged": true, "hostIPC": true}, "at": []},
	{"spec": {"gpuVendor": "amd", "privileged": true}, "at": ["spec.gpuVendor"], "says": "nodeSelector, hostIPC"},
]
