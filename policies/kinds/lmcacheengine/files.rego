package lmcacheengine

import data.lib.pods

non_root if {
	is_string(spec.image.repository)
	is_own_image(spec.image)
	not predates(spec.image, non_root_since)
}

# METADATA
# title: The server can use its files
# description: >-
#   From v0.5.7 LMCache's images run as user 1000, who can read no file that is root's alone, and write only to a few
#   directories. This only warns, since the image or an init container may have prepared the path.
# custom:
#   fix: Mount a volume that user 1000 can use at that path.
warn["file-access"] contains fault(["volumes", i, source, "defaultMode"], message, "use 0444 (292 in decimal)") if {
	some i, volume in spec.volumes
	some source in ["secret", "configMap", "projected"]
	mode := volume[source].defaultMode
	is_kind("count", mode)
	bits.and(mode, 4) == 0
	is_read_without_root(volume)
	message := "lets only root read the files, and from LMCache v0.5.7 the server is not root"
}

warn["file-access"] contains in_adapter(adapter, fault(key, problem, "mount a volume there that user 1000 can write to")) if {
	some adapter in adapters
	some key in [["base_path"], ["backend_params", "file_path"]]
	is_object(adapter.value)
	path := object.get(adapter.value, key, null)
	is_fixed_path(path)
	problem := write_problem(path)
}

warn["file-access"] contains in_adapter(adapter, fault(["serde", "master_key_path"], unmounted, "mount the Secret there")) if {
	some adapter in adapters
	is_unmounted(adapter.value.serde.master_key_path)
}

warn["file-access"] contains fault(placed.path, unmounted, "mount the Secret there") if {
	some i, placed in extra_values
	extra_flags[i] in {"--api-key-file", "--http-api-key-file"}
	is_unmounted(placed.value)
}

warn["file-access"] contains fault(["env", i, "value"], unmounted, "mount the Secret there") if {
	some i, variable in spec.env
	variable.name in {"LMCACHE_API_KEY_FILE", "LMCACHE_HTTP_API_KEY_FILE"}
	is_unmounted(variable.value)
}

unmounted := "names a key file in no volume, and the server stops if it cannot read it"

# regal ignore:prefer-set-or-object-rule
mounted_volumes := {mount.name | some mount in spec.volumeMounts}

is_read_without_root(volume) if {
	volume.name in mounted_volumes
	non_root
}

is_fixed_path(path) if {
	matches(path, `^/`)
	not is_expanded_later(path)
}

is_within(path, directory) if startswith(concat("", [pods.directory(path), "/"]), concat("", [pods.directory(directory), "/"]))

# The innermost mount that holds a path.
mount_of(path) := mount if {
	[_, mount] := max({[count(mount.mountPath), mount] |
		some mount in spec.volumeMounts
		is_string(mount.mountPath)
		is_within(path, mount.mountPath)
	})
}

is_unmounted(path) if {
	is_fixed_path(path)
	not mount_of(path)
	not is_managed_key(path)
}

is_managed_key("/etc/lmcache/keys/master") if encrypted

write_problem(path) := "is in a volume that is mounted read-only" if {
	mount_of(path).readOnly == true
} else := "is in a directory that the kubelet makes for root, and from LMCache v0.5.7 the server is not root" if {
	non_root
	object.get(spec, "initContainers", null) in blanks
	name := mount_of(path).name
	some volume in spec.volumes
	volume.name == name
	volume.hostPath.type == "DirectoryOrCreate"
} else := "is in no volume, and from LMCache v0.5.7 the server is not root and cannot create it" if {
	non_root
	not mount_of(path)
	not regex.match(`^/(tmp|var/tmp|dev/shm|workspace|home/lmcache)(/|$)`, path)
}
