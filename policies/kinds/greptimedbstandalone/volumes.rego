package greptimedbstandalone

import data.lib.clashes
import data.lib.names
import data.lib.pods

# The volumes that the reconciler adds beside the disks, with their mounts.
own_volumes.config := {"label": "where the config volume is mounted", "value": "/etc/greptimedb"}

own_volumes.tls := {"label": "where the tls volume is mounted", "value": "/etc/greptimedb/tls"} if spec.tls

own_volumes.logs := {
	"path": ["spec", "logging", "logsDir"],
	"value": pods.directory(setting(spec, ["logging", "logsDir"])),
} if {
	not spec.logging.onlyLogToStdout
	not spec.logging.persistentWithData
}

disk_values(name) := [{"path": array.concat(disk_fields[role], [name]), "value": value} |
	some role in ["data", "wal", "cache"]
	value := disks[role][name]
	value != ""
]

written_volume_names := array.concat(disk_values("name"), [name |
	some i, volume in spec.base.volumes
	name := {"path": ["spec", "base", "volumes", i, "name"], "value": volume.name}
])

volume_names := array.concat(
	[{"label": "the name of a volume that upfront adds", "value": name} | some name, _ in own_volumes],
	written_volume_names,
)

# METADATA
# title: Volumes have distinct, well-formed names
# description: >-
#   The pod has the data, WAL and cache volumes, those in spec.base.volumes,
#   and "config", "logs" and "tls" where they apply.
# custom:
#   fix: Rename the volume.
deny["volume-name"] contains finding if some finding in clashes.faults(volume_names, "choose another name")

deny["volume-name"] contains {
	"path": name.path,
	"message": sprintf("%q cannot name a volume", [name.value]),
	"hint": names.dns_label_hint,
} if {
	some name in written_volume_names
	not names.is_dns_label(name.value)
}

writable_mounts := array.flatten([
	[mount | mount := own_volumes.logs],
	[{"path": mount.path, "value": pods.directory(mount.value)} | some mount in disk_values("mountPath")],
	[mount | spec.base.main.volumeMounts; some mount in pods.mount_paths(main)],
])

# METADATA
# title: The database's mounts have distinct paths
# description: Kubernetes rejects a container that mounts two volumes at one path.
# custom:
#   fix: Mount one of them elsewhere.
deny["mount-path"] contains finding if {
	entries := array.concat([mount | some name in ["config", "tls"]; mount := own_volumes[name]], writable_mounts)
	some finding in clashes.faults(entries, "choose another path")
}

# METADATA
# title: Every mount names a volume
# description: Kubernetes rejects a pod with a mount that names neither a volume nor a claim.
# custom:
#   fix: Add the volume to spec.base.volumes, or correct the name.
deny["mount-unknown"] contains finding if {
	some container in containers
	container.value.volumeMounts
	some finding in pods.mount_faults(container, {name.value | some name in volume_names})
}
