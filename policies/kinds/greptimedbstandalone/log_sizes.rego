package greptimedbstandalone

# The WAL and the metadata store are both Raft Engine logs, with these default sizes in MiB.
raft_logs := {
	"wal": {"file_size": 128, "purge_threshold": 1024},
	"metadata_store": {"file_size": 64, "purge_threshold": 256},
}

deny["config-value"] contains from_release([1, 0, 0], fault(entry, problem, hint)) if {
	overrides != {}
	some table, names in {
		"wal": ["wal.purge_threshold", "wal.file_size"],
		"metadata_store": ["metadata_store.purge_threshold", "metadata_store.file_size"],
	}
	sizes := object.filter(overrides, names)
	sizes != {}
	is_raft_log(table)
	log_size(table, "purge_threshold") < log_size(table, "file_size")
	entry := object.get(sizes, max(object.keys(sizes)), null)
	problem := sprintf("leaves %s below %s, which stops the database", names)
	unset := raft_logs[table]
	hint := sprintf("raise the threshold; the two default to %dMiB and %dMiB", [unset.purge_threshold, unset.file_size])
}

deny["config-value"] contains fault(entry, "needs wal.enable_log_recycle", "turn that on, or this off") if {
	entry := overrides["wal.prefill_log_files"]
	entry.value == true
	overrides["wal.enable_log_recycle"].value == false
	is_raft_log("wal")
}

is_raft_log("metadata_store")

is_raft_log("wal") if wal_provider == "raft_engine"

log_size(table, name) := size_in_bytes(value_or(concat(".", [table, name]), raft_logs[table][name] * 1048576))

size_in_bytes(size) := size if is_number(size)

# Every unit is a power of 1024.
size_in_bytes(size) := to_number(concat("", [whole, ".", fraction, "0"])) * factor if {
	is_string(size)
	is_size(size)
	pattern := `^0*(\d{1,18})\.?(\d{0,18})\s*([KMGTP]?)i?B?$`
	[[_, whole, fraction, unit]] := regex.find_all_string_submatch_n(pattern, concat("", ["0", trim_space(size)]), 1)
	factor := {"": 1, "K": 1024, "M": 1048576, "G": 1073741824, "T": 1099511627776, "P": 1125899906842624}[unit]
}
