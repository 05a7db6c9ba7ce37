package greptimedbstandalone

# The TLS flags replace a server's whole tls table.
# regal ignore:prefer-set-or-object-rule
tls_entries := {concat(".", [server, "tls", name]): object.get(flags, concat(".", ["tls", name]), unset) |
	some server in tls_servers
	some name, value in {"mode": "disable", "cert_path": "", "key_path": "", "ca_cert_path": "", "watch": false}
	unset := {"path": ["spec", "tls"], "source": "spec", "subject": "", "value": value}
}

# From v1.0.0 the flags count only if they are complete. Before, they always did, but not for gRPC.
tls_servers := [server | some server in candidates; flags[servers[server].address]] if {
	assumed_release < [1, 0, 0]
	candidates := ["mysql", "postgres"]
} else := [server | some server in ["grpc", "mysql", "postgres"]; flags[servers[server].address]] if {
	tls_flags_are_complete
}

# The modes that verify need a CA, for which there is no flag.
tls_flags_are_complete if {
	object.get(flags["tls.mode"], "value", "require") in {"prefer", "require"}
	object.get(flags["tls.cert_path"], "value", null) != ""
	object.get(flags["tls.key_path"], "value", null) != ""
}

# The mode of each server that loads a certificate for the author.
own_tls_modes[server] := mode if {
	overrides != {}
	some name, mode in object.filter(overrides, ["grpc.tls.mode", "mysql.tls.mode", "postgres.tls.mode"])
	server := split(name, ".")[0]
	mode.source != "spec"
	mode.value in {"prefer", "require", "verify_ca", "verify_full", "verify-ca", "verify-full"}
	[server, mode.value] != ["grpc", "prefer"]
	is_enabled(server)
}

# METADATA
# title: A server with TLS has a certificate and a key
# description: The database stops at start-up without them. Each may come from config, a flag or a variable.
# custom:
#   fix: Use spec.tls, or set cert_path and key_path to mounted files.
deny["tls-incomplete"] contains in_this_release(object.union(finding, {"hint": hint})) if {
	some server, mode in own_tls_modes
	some name in ["cert_path", "key_path"]
	hint := sprintf("use spec.tls instead, or set %s to a mounted file", [name])
	finding := tls_absence(concat(".", [server, "tls", name]), mode)
}

tls_absence(name, mode) := fault(mode, sprintf("needs the flag for %s", [last_step(name)]), "") if {
	mode.source == "flag"
	overrides[name].value == ""
} else := absence(name, mode, "")

# METADATA
# title: Every flag takes effect
# description: From v1.0.0 the database drops incomplete TLS flags in silence, and may then serve in plain text.
# custom:
#   fix: Use spec.tls.
warn["flag-no-effect"] contains finding_at(flag, problem, "use spec.tls, or a server's tls table in spec.config") if {
	own_flags != {}
	assumed_release >= [1, 0, 0]
	not tls_flags_are_complete
	some flag in object.filter(own_flags, ["tls.mode", "tls.cert_path", "tls.key_path", "tls.watch"])
	problem := "is ignored without --tls-mode prefer or require, --tls-cert-path and --tls-key-path"
}
