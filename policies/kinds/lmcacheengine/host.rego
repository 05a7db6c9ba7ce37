package lmcacheengine

import data.lib.pods

# METADATA
# title: Isolated IPC is for NVIDIA only
# description: The server has no isolated mode for AMD GPUs.
# custom:
#   fix: Remove isolatedIPC.
deny["isolated-amd"] contains fault(["isolatedIPC"], "does not work with gpuVendor amd", "remove it") if {
	spec.isolatedIPC == true
	spec.gpuVendor == "amd"
}

# METADATA
# title: Without isolated IPC, /dev/shm is the host's
# description: The server and vLLM exchange GPU memory handles there, and a private one hides them.
# custom:
#   fix: Remove the mount, or mount the host's /dev/shm.
deny["shm-shadowed"] contains fault(
	["volumeMounts", i],
	"hides the host's /dev/shm, which the server shares with vLLM",
	"remove the mount, or mount the hostPath /dev/shm",
) if {
	not isolated
	some i, mount in shm_mounts
	not mounts_host_shm(mount)
}

shm_mounts[i] := mount if {
	some i, mount in spec.volumeMounts
	pods.directory(mount.mountPath) == "/dev/shm"
}

mounts_host_shm(mount) if {
	object.get(mount, "subPathExpr", "") == ""
	some volume in spec.volumes
	volume.name == mount.name
	pods.directory(concat("/", [volume.hostPath.path, object.get(mount, "subPath", "")])) == "/dev/shm"
}

# Whether the host's /dev/shm is mounted for the author.
shm_managed if {
	not isolated
	not spec.hostIPC
	count(shm_mounts) == 0
	not "lmcache-dev-shm" in {volume.name | some volume in spec.volumes}
}

# METADATA
# title: hostIPC has an effect
# description: Isolated IPC, which is the default for NVIDIA, overrides it.
# custom:
#   fix: Remove hostIPC, or set isolatedIPC to false.
warn["host-ipc-ignored"] contains fault(["hostIPC"], "is ignored while IPC is isolated", "turn it or isolatedIPC off") if {
	spec.hostIPC == true
	isolated
}

# METADATA
# title: The pod stays apart from its node
# description: A privileged pod controls its node, and one on the host's network opens its ports there.
# custom:
#   fix: Turn the setting off unless the nodes need it.
warn["host-access"] contains fault(["privileged"], "gives the server control of every node it runs on", hint) if {
	spec.privileged == true
	hint := "turn it off unless the GPU driver needs it"
}

warn["host-access"] contains fault(["hostNetwork"], "opens the server's ports on every node it runs on", hint) if {
	spec.hostNetwork == true
	hint := "give engines that share a node distinct ports"
}

# METADATA
# title: An AMD engine has what its nodes need
# description: No node label or runtime class is assumed for AMD, so the pod must find and reach the GPU itself.
# custom:
#   fix: Set nodeSelector, privileged and hostIPC.
warn["amd-setup"] contains fault(["gpuVendor"], message, "set what is missing") if {
	spec.gpuVendor == "amd"
	lacking := [field | some field in ["nodeSelector", "privileged", "hostIPC"]; object.get(spec, field, null) in blanks]
	lacking != []
	message := sprintf("amd usually needs %s", [concat(", ", lacking)])
}
