package greptimedbstandalone

# METADATA
# title: Every file that the database opens at start-up is mounted
# description: >-
#   It stops without its config file, certificates, keys or file of users. /etc/greptimedb holds only
#   what upfront puts there. A path on no volume only warns, since the image may hold the file.
# custom:
#   fix: Mount the file from a Secret or ConfigMap, and name its path.
deny["file-missing"] contains file_fault(entry) if some entry in required_files

# Earlier releases start without the watched file, and then let everybody in.
deny["file-missing"] contains watched_file_fault if users_file.watched

watched_file_fault := found if {
	found := from_release([1, 0, 0], file_fault(users_file))
} else := softened(file_fault(users_file), "so the database would ask for no password")

required_files contains users_file if not users_file.watched

required_files contains own_flags.config_file

required_files contains entry if {
	some server, _ in own_tls_modes
	some name in ["cert_path", "key_path"]
	entry := overrides[concat(".", [server, "tls", name])]
	entry.value != ""
}

required_files contains effective("wal.tls.server_ca_cert_path") if uses_kafka

# The client's certificate is read only together with its key.
required_files contains entry if {
	uses_kafka
	some entry in [effective("wal.tls.client_cert_path"), effective("wal.tls.client_key_path")]
}

file_fault(entry) := fault(entry, "names no file", file_hint) if {
	entry.value == ""
} else := fault(entry, "names a file in /etc/greptimedb, which holds only the rendered config", file_hint) if {
	is_string(entry.value)
	storage_of(entry.value) == "config"
	not resolved(entry.value) in {config_path, "/etc/greptimedb/service-account-key"}
} else := softened(fault(entry, "names a file that no volume holds", file_hint), "unless the image has it") if {
	is_string(entry.value)
	storage_of(entry.value) == "none"
	not is_within(resolved(entry.value), "/etc/ssl/certs")
}

file_hint := "mount it with spec.base.volumes and spec.base.main.volumeMounts"
