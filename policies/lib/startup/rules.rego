# The rules on pods. Each is an ID in _errors or _warnings, with its words, and a case of faults.
package lib.startup

import data.lib.references
import data.lib.scheduling

# METADATA
# title: Every Secret that a pod reads exists
# description: The kubelet starts no container without it. The Secret may yet come, so at apply the catalog only warns.
# custom:
#   fix: Create the Secret, or mark the reference optional.
_errors contains "secret-missing"

# METADATA
# description: The findings of the rule with an ID for a described pod. `upfront explain workloads` lists the rules.
faults("secret-missing", pod) := references.missing(pod.refs, "Secret")

# METADATA
# title: Every ConfigMap that a pod reads exists
# description: The kubelet starts no container without it. The ConfigMap may yet come, so at apply the catalog only warns.
# custom:
#   fix: Create the ConfigMap, or mark the reference optional.
_errors contains "configmap-missing"

faults("configmap-missing", pod) := references.missing(pod.refs, "ConfigMap")

# METADATA
# title: Every key that a pod reads from a Secret is there
# description: The kubelet starts no container without it. An empty value counts.
# custom:
#   fix: Add the key to the Secret first, or correct its name.
_errors contains "secret-key"

faults("secret-key", pod) := references.lacking_keys(pod.refs, "Secret")

# METADATA
# title: Every key that a pod reads from a ConfigMap is there
# description: The kubelet starts no container without it. A volume sees binaryData, and a variable does not.
# custom:
#   fix: Add the key to the ConfigMap first, or correct its name.
_errors contains "configmap-key"

faults("configmap-key", pod) := references.lacking_keys(pod.refs, "ConfigMap")

# METADATA
# title: Every claim that a pod names exists
# description: The scheduler does not place the pod without it, even if no container mounts it. At apply the catalog only warns.
# custom:
#   fix: Create the claim, or correct its name.
_errors contains "claim-missing"

faults("claim-missing", pod) := _claim_faults(pod)

# METADATA
# title: The StorageClass of a claim or claim template exists
# description: No volume is provisioned without it. One that was made by hand may still match, so this only warns.
# custom:
#   fix: Correct the name, or create the class.
_warnings contains "storage-class"

faults("storage-class", pod) := class_faults(pod.objects)

# METADATA
# title: A probe or a hook names a port of its own container
# description: The kubelet looks in no other container, so the pod is never ready. Liveness and preStop only warn.
# custom:
#   fix: Name one of the container's ports, or give the number.
_errors contains "probe-port"

faults("probe-port", pod) := {finding | some container in pod.containers; some finding in _port_faults(container, pod)}

# METADATA
# title: A container that must not run as root has another user
# description: The kubelet does not start a container whose runAsUser is 0 while its runAsNonRoot is true.
# custom:
#   fix: Choose another user, or set runAsNonRoot to false for that container.
_errors contains "root-user"

faults("root-user", pod) := {finding | some container in pod.containers; some finding in _user_faults(container, pod)}

# METADATA
# title: A subPath names a file of its Secret or ConfigMap volume
# description: The kubelet otherwise mounts an empty folder where the program expects a file.
# custom:
#   fix: Name one of the volume's keys, or add the key.
_warnings contains "sub-path"

faults("sub-path", pod) := _sub_path_faults(pod)

# METADATA
# title: Every pull Secret exists, and has a type that the kubelet reads
# description: The kubelet passes over any other, and pulls without credentials.
# custom:
#   fix: Make the Secret with `kubectl create secret docker-registry`.
_warnings contains "pull-secret"

faults("pull-secret", pod) := _pull_faults(pod)

# METADATA
# title: Some node matches the pod, and is large enough for it
# description: The pod stays pending otherwise. An autoscaler may add such a node, so this only warns.
# custom:
#   fix: Correct the selector, the affinity, the tolerations or the requests.
_warnings contains "unschedulable"

faults("unschedulable", pod) := {finding |
	scheduling.is_scheduled(pod)
	nodes := input.facts.objects.nodes
	not nodes.partial
	some finding in scheduling.faults(pod, nodes.items)
}
