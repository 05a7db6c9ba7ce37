package lmcacheengine

import data.lib.hosts

l2 := spec.l2Backend if is_object(spec.l2Backend)

# METADATA
# title: L2 has exactly one adapter
# description: The server is given one, made from either resp or raw.
# custom:
#   fix: Set either resp or raw.
#   waivable: false
deny["l2-one-of"] contains fault(["l2Backend"], message, "set exactly one") if {
	l2
	adapters := [field | some field in ["resp", "raw"]; is_object(l2[field])]
	message := {0: "has neither resp nor raw", 2: "has both resp and raw"}[count(adapters)]
}

# METADATA
# title: Required names are not empty
# description: An empty host, adapter type or Secret name names nothing.
# custom:
#   fix: Fill in the field.
#   waivable: false
deny["empty-string"] contains fault(array.concat(["l2Backend"], path), "must not be empty", "fill it in") if {
	l2
	some path in [["resp", "host"], ["raw", "type"], ["resp", "authSecretRef", "name"]]
	object.get(l2, path, null) == ""
}

deny["empty-string"] contains fault(path, "must not be empty", "fill it in") if {
	ref := l2.serde.aesgcm.masterKeySecretRef
	is_object(ref)
	object.get(ref, "name", "") in {"", null}
	path := ["l2Backend", "serde", "aesgcm", "masterKeySecretRef", "name"]
}

# METADATA
# title: There is one serde, and it is aesgcm
# description: An empty serde encrypts nothing, and a second one in raw.config would be overwritten.
# custom:
#   fix: Set serde.aesgcm, and remove serde from raw.config.
deny.serde contains fault(["l2Backend", "serde"], "has no aesgcm", "add it, or remove serde") if {
	is_object(l2.serde)
	not encrypted
}

deny.serde contains fault(["l2Backend", "serde"], "is also set in spec.l2Backend.raw.config", "keep one of the two") if {
	is_object(l2.serde)
	"serde" in raw_keys
}

encrypted if is_object(l2.serde.aesgcm)

raw_keys := object.keys(l2.raw.config) if is_object(l2.raw.config)

# METADATA
# title: The RESP host is a bare name or address
# description: The adapter resolves it as it stands, so a scheme, port or path makes every connection fail.
# custom:
#   fix: Write only the host, and put the port in spec.l2Backend.resp.port.
deny["resp-host"] contains fault(
	["l2Backend", "resp", "host"],
	"is not a bare host name or IP address",
	"leave out any scheme, login, port, path and brackets",
) if {
	# The message leaves the value out, since a URL may hold a password.
	is_string(l2.resp.host)
	l2.resp.host != ""
	not hosts.is_host(l2.resp.host)
}

# METADATA
# title: A raw adapter has one type
# description: raw.type and the config's keys go into one object.
# custom:
#   fix: Remove type from raw.config.
deny["raw-type"] contains fault(["l2Backend", "raw", "config", "type"], "differs from spec.l2Backend.raw.type", "remove it") if {
	l2.raw.config.type != l2.raw.type
}
