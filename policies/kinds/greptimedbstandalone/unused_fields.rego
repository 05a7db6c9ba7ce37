package greptimedbstandalone

# From v1.0.0 the write cache of the mito engine is the only cache of an object store.
read_cache_is_gone if {
	has_provider
	assumed_release >= [1, 0, 0]
}

warn["ignored-field"] contains {
	"path": ["spec", "objectStorage", "cache", "fs"],
	"message": "stays empty, since GreptimeDB caches elsewhere from v1.0.0",
	"hint": "set region_engine.mito.write_cache_path in spec.config to its mountPath",
} if {
	directory := spec.objectStorage.cache.fs.mountPath
	read_cache_is_gone
	not holds_a_directory(resolved(directory))
}

warn["ignored-field"] contains {
	"path": ["spec", "objectStorage", "cache", "cacheCapacity"],
	"message": "has no effect from GreptimeDB v1.0.0",
	"hint": "set region_engine.mito.write_cache_size in spec.config instead",
} if {
	is_size(spec.objectStorage.cache.cacheCapacity)
	read_cache_is_gone
}

warn["ignored-field"] contains {
	"path": ["spec", "logging", "onlyLogToStdout"],
	"message": log_files_problem,
	"hint": "turn it off to put them on an emptyDir, or limit them with logging.max_log_files in spec.config",
} if {
	spec.logging.onlyLogToStdout
	effective("logging.dir").source == "spec"
	assumed_release >= [0, 15, 0]
}

warn["ignored-field"] contains {
	"path": ["spec", "logging", "persistentWithData"],
	"message": "has no effect, since the log directory is on no volume",
	"hint": "put spec.logging.logsDir under spec.datanodeStorage.fs.mountPath",
} if {
	spec.logging.persistentWithData
	entry := effective("logging.dir")
	is_directory(entry)
	storage_of(entry.value) == "none"
}

warn["ignored-field"] contains {
	"path": ["spec", "wal", "kafka", "sasl", name],
	"message": "has no effect beside secretRef",
	"hint": "remove it",
} if {
	spec.wal.kafka.sasl.secretRef
	some name in ["username", "password"]
	spec.wal.kafka.sasl[name] != ""
}

warn["ignored-field"] contains {
	"path": ["spec", "initializer"],
	"message": "has no effect, since a standalone database has no initializer",
	"hint": "remove it",
} if {
	spec.initializer.image != ""
}

holds_a_directory(directory) if {
	some entry in (data_directories | work_directories)
	is_directory(entry)
	is_within(resolved(entry.value), directory)
}

log_files_problem := "does not stop the log files, which GreptimeDB then writes into the data home from v0.15.0"
