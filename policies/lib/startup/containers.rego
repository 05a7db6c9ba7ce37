package lib.startup

_port_faults(container, pod) := {object.union(effect, {
	"path": array.flatten([container.path, steps, [handler, "port"]]),
	"message": sprintf("the container has no port named %q, so %s", [port, consequence]),
	"hint": "name one of its ports, or give the number",
	"did_you_mean": {"word": port, "choices": offered},
}) |
	some [steps, consequence, effect] in _port_users
	some handler, action in object.get(container.value, steps, {})
	port := action.port
	is_string(port)

	# The kubelet reads digits as a number. A kind may take "" for its default.
	not regex.match(`^[0-9]*$`, port)
	not _is_unknown(port, pod)
	offered := {offer.name | some offer in container.value.ports; is_string(offer.name)}
	not port in offered
}

_port_users := [
	[["readinessProbe"], "the readiness probe never passes", {}],
	[["startupProbe"], "the startup probe never passes", {}],
	[["lifecycle", "postStart"], "the hook fails and the kubelet kills the container", {}],
	[["livenessProbe"], "the liveness probe never runs", {"severity": "warning"}],
	[["lifecycle", "preStop"], "the hook fails", {"severity": "warning"}],
]

_user_faults(container, pod) := {{
	"path": array.concat(holder.path, ["securityContext", "runAsUser"]),
	"message": sprintf("is 0 while runAsNonRoot is true, so the kubelet does not start container %q", [container.value.name]),
	"hint": "choose another user, or set runAsNonRoot to false for this container",
} |
	holder := _setter("runAsUser", container, pod)
	holder.value.securityContext.runAsUser == 0
	_setter("runAsNonRoot", container, pod).value.securityContext.runAsNonRoot == true

	# Windows has no user numbers.
	not pod.value.os.name == "windows"
}

# A container's setting wins over its pod's.
_setter(field, container, pod) := container if {
	container.value.securityContext[field] != null
} else := pod
