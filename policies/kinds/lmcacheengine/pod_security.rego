package lmcacheengine

namespace_needs.namespace := object_need(["metadata", "namespace"], ["v1", "Namespace", name]) if {
	name := input.object.metadata.namespace
	name != ""
}

enforced_level := level if {
	level := input.facts.objects.namespace.items[0].metadata.labels["pod-security.kubernetes.io/enforce"]
	level in {"baseline", "restricted"}
}

# METADATA
# title: The pod meets the namespace's Pod Security level
# description: The DaemonSet would be accepted, and none of its pods. No engine meets the level restricted.
# custom:
#   fix: Change the setting, or use a namespace that allows it.
deny["pod-security"] contains fault(path, message, "change that, or use another namespace") if {
	enforced_level
	some [path, what] in breaches
	message := sprintf("the namespace enforces Pod Security level %q, which forbids %s", [enforced_level, what])
}

# These name the field at fault. Rehearsal finds the rarer breaches.
breaches contains [[], "the server's security context"] if enforced_level == "restricted"

breaches contains [["privileged"], "a privileged container"] if spec.privileged == true

breaches contains [["hostNetwork"], "the host's network"] if spec.hostNetwork == true

breaches contains [["hostIPC"], "the host's IPC namespace"] if {
	spec.hostIPC == true
	not isolated
}

breaches contains [["isolatedIPC"], "the hostPath /dev/shm that is mounted without isolated IPC"] if shm_managed

breaches contains [["volumes", i, "hostPath"], "a hostPath volume"] if {
	some i, volume in spec.volumes
	is_object(volume.hostPath)
}

breaches contains [["initContainers", i, "securityContext", "privileged"], "a privileged container"] if {
	some i, container in spec.initContainers
	container.securityContext.privileged == true
}

breaches contains [["initContainers", i, "ports", j, "hostPort"], "a host port"] if {
	some i, container in spec.initContainers
	some j, port in container.ports
	port.hostPort > 0
}

breaches contains [["initContainers", i, "securityContext", "capabilities", "add", j], "this capability"] if {
	some i, container in spec.initContainers
	some j, capability in container.securityContext.capabilities.add
	not capability in {
		"AUDIT_WRITE", "CHOWN", "DAC_OVERRIDE", "FOWNER", "FSETID", "KILL", "MKNOD",
		"NET_BIND_SERVICE", "SETFCAP", "SETGID", "SETPCAP", "SETUID", "SYS_CHROOT",
	}
}
