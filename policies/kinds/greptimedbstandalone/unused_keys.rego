package greptimedbstandalone

cache_successors := {
	"storage.cache_path": "region_engine.mito.write_cache_path",
	"storage.cache_capacity": "region_engine.mito.write_cache_size",
	"storage.enable_read_cache": "region_engine.mito.enable_refill_cache_on_read",
}

# Keys that the database parses or documents and does not use, each with its problem and hint.
idle_keys[name] := ["has no effect from GreptimeDB v1.0.0", sprintf("use %s", [cache_successors[name]])] if {
	unread := object.filter(overrides, cache_successors)
	unread != {}
	read_cache_is_gone
	some name, _ in unread
}

idle_keys[name] := [sprintf("is not read by a standalone GreptimeDB %s", [reference]), "remove it"] if {
	unread := object.filter(overrides, ["max_concurrent_queries", "otlp.enable", "otlp.trace_ingest_chunk_size"])
	unread != {}
	assumed_release < [1, 2, 0]
	some name, _ in unread
}

idle_keys["logging.dir"] := [log_files_problem, "name a directory, and limit the files with logging.max_log_files"] if {
	overrides["logging.dir"].value == ""
	assumed_release >= [0, 15, 0]
}

warn["toml-no-effect"] contains finding if some ["config", finding] in idle_findings

warn["variable-no-effect"] contains finding if some ["variable", finding] in idle_findings

warn["flag-no-effect"] contains finding if some ["flag", finding] in idle_findings

idle_findings := [[overrides[name].source, finding_at(overrides[name], problem, hint)] |
	overrides != {}
	some name, [problem, hint] in idle_keys
]
