package greptimedbstandalone

import data.lib.pods

# A path as the database resolves it. The official image works in the root directory.
resolved(path) := pods.directory(regex.replace(pods.directory(absolute(path)), `/[^/]*[^/.][^/]*/\.\.(/|$)`, "/"))

absolute(path) := path if {
	startswith(path, "/")
} else := concat("/", ["", object.get(spec, ["base", "main", "workingDir"], ""), path])

# Every mount of the database's container. Its kind is "config", "read-only", "scratch" or "lasting".
mounts := array.flatten([
	{"at": "/etc/greptimedb", "kind": "config"},
	[{"at": own_volumes.tls.value, "kind": "read-only"} | spec.tls],
	[{"at": mount_point(mount.value), "kind": "scratch"} | mount := own_volumes.logs],
	[{"at": mount_point(mount.value), "kind": "lasting"} | some mount in disk_values("mountPath")],
	[{"at": mount_point(mount.mountPath), "kind": mount_kind(mount)} | some mount in spec.base.main.volumeMounts],
])

mount_point(path) := pods.directory(concat("", ["/", path]))

mount_kind(mount) := "read-only" if {
	mount.readOnly
} else := "read-only" if {
	mount.name in read_only_volumes
} else := "scratch" if {
	mount.name in scratch_volumes
} else := "lasting"

# regal ignore:prefer-set-or-object-rule
read_only_volumes := {volume.name |
	some volume in spec.base.volumes
	object.filter(volume, ["configMap", "secret", "projected", "downwardAPI", "image"]) != {}
}

# regal ignore:prefer-set-or-object-rule
scratch_volumes := {volume.name | some volume in spec.base.volumes; volume.emptyDir}

is_within(path, directory) if startswith(concat("", [path, "/"]), concat("", [trim_suffix(directory, "/"), "/"]))

# The kind of the innermost mount that holds a path, or "none". Two mounts at one path are another rule's fault.
storage_of(path) := kind if {
	place := resolved(path)
	not ".." in split(place, "/")
	[_, _, kind] := max([[count(mount.at), mount.kind == "lasting", mount.kind] |
		some mount in mounts
		is_within(place, mount.at)
	])
} else := "none"
