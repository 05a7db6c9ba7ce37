package greptimedbstandalone

import data.lib.pods

data_home := pods.directory(setting(spec, ["datanodeStorage", "dataHome"]))

# The usual resource keeps everything on its disks, and needs no closer look.
has_usual_directories if {
	spec.datanodeStorage.dataHome == disks.data.mountPath
	not spec.logging.persistentWithData
	not args_replaced
	object.filter(overrides, ["storage.data_home", "wal.dir", "logging.dir"]) == {}
}

# The directories that hold what must outlive the pod. The metadata is in the data home even with object storage.
data_directories contains entry if {
	not has_usual_directories
	entry := effective("storage.data_home")
	is_string(entry.value)
}

data_directories contains entry if {
	not has_usual_directories
	wal_provider == "raft_engine"
	entry := effective("wal.dir")
	is_string(entry.value)

	# A WAL that follows spec.datanodeStorage.dataHome shares its finding.
	not entry.path in {home.path | home := effective("storage.data_home"); home.source == "spec"}
}

# METADATA
# title: The data and the WAL lie on a volume
# description: >-
#   What is in the container's own file system is lost at every restart. spec.config, a flag
#   or a variable may move either directory. An emptyDir other than the data volume only warns.
# custom:
#   fix: Put the directory under spec.datanodeStorage.fs.mountPath.
deny["data-off-volume"] contains fault(entry, problem, data_volume_hint) if {
	some entry in data_directories
	storage_of(entry.value) == "none"
	problem := "is on no volume, so the data would not survive a restart"
}

deny["data-off-volume"] contains softened(fault(entry, "is on an emptyDir", data_volume_hint), consequence) if {
	some entry in data_directories
	storage_of(entry.value) == "scratch"
	consequence := "so the data would not survive the pod"
}

deny["data-off-volume"] contains softened(unless_imported(finding), "so the data would not survive a restart") if {
	args_replaced
	start_position
	not has_own_file
	not effective("storage.data_home")
	storage_of("greptimedb_data") == "none"
	finding := {
		"path": ["spec", "base", "main", "args"],
		"message": "leaves the data home at its default, which is on no volume",
		"hint": sprintf("add --config-file %s, or use extraArgs", [config_path]),
	}
}

data_volume_hint := sprintf("put it under spec.datanodeStorage.fs.mountPath, %q", [disks.data.mountPath])

# The other directories that the database creates at start-up.
work_directories contains entry if {
	not has_usual_directories
	entry := effective("logging.dir")
}

work_directories contains entry_of(key) if {
	user_config.region_engine
	file_is_read
	some key in config
	key.name == "region_engine.mito.index.aux_path"
}

work_directories contains entry if {
	user_config.region_engine
	file_is_read
	uses_write_cache
	some key in config
	key.name == "region_engine.mito.write_cache_path"
	entry := entry_of(key)
}

uses_write_cache if has_provider

uses_write_cache if user_config.region_engine[_].mito.enable_write_cache == true

# METADATA
# title: The database can write to its directories
# description: It stops at start-up if it cannot create those of its data, WAL, logs, cache or indexes.
# custom:
#   fix: Put the directory on a writable volume.
deny["directory-read-only"] contains fault(entry, "is on a read-only volume", data_volume_hint) if {
	some entry in (data_directories | work_directories)
	is_directory(entry)
	storage_of(entry.value) in {"config", "read-only"}
}

deny["directory-read-only"] contains fault(entry, problem, data_volume_hint) if {
	spec.base.main.securityContext.readOnlyRootFilesystem
	some entry in work_directories
	is_directory(entry)
	storage_of(entry.value) == "none"

	# The runtime mounts these itself.
	not is_within(resolved(entry.value), "/dev")
	problem := "is on no volume, and the root file system is read-only"
}

# An empty one stands for a directory in the data home.
is_directory(entry) if {
	is_string(entry.value)
	trim_space(entry.value) != ""
}
