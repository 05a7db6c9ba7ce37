# METADATA
# title: TiDB Operator
# description: The certificates that are named after a cluster, and the TOML that the operator's parser is too old for.
package tidb

import data.lib.references

spec := input.object.spec

# The components that mount a certificate of their own, each with its word in the Secret's name.
certified := {
	"TidbCluster": {"pd": "pd", "tikv": "tikv", "tidb": "tidb", "tiflash": "tiflash", "ticdc": "ticdc", "pump": "pump"},
	"DMCluster": {"master": "dm-master", "worker": "dm-worker"},
}

runs(component) if {
	is_number(spec[component].replicas)
	spec[component].replicas > 0
	not spec.paused == true
}

named_after(path, suffix, keys) := {"path": path, "kind": "Secret", "name": concat("-", [name, suffix]), "keys": keys} if {
	object.get(input.object, path, false) == true
	name := input.object.metadata.name
	is_string(name)
}

certificates contains named_after(["spec", "tlsCluster", "enabled"], sprintf("%s-cluster-secret", [word]), []) if {
	some component, word in certified[input.object.kind]
	runs(component)
}

# The operator's own, with which it calls PD.
certificates contains named_after(["spec", "tlsCluster", "enabled"], "cluster-client-secret", []) if {
	input.object.kind == "TidbCluster"
	runs("pd")
}

certificates contains named_after(["spec", "tidb", "tlsClient", "enabled"], "tidb-server-secret", ["tls.crt", "tls.key"]) if {
	input.object.kind == "TidbCluster"
	runs("tidb")
}

needs.secrets := references.wanted(certificates, "Secret")

# METADATA
# title: A cluster with TLS has its certificates
# description: The operator generates none. Each pod waits for a Secret that is named after the cluster.
# entrypoint: true
# custom:
#   fix: Create the Secret, or a Certificate that writes it.
deny["tls-secret"] contains finding if {
	some finding in (references.missing(certificates, "Secret") | references.lacking_keys(certificates, "Secret"))
}

config_paths contains ["spec", component, "config"] if some component, _ in spec

config_paths contains ["spec", "pdms", i, "config"] if some i, _ in spec.pdms

config_paths contains ["spec", "tiflash", "config", part] if some part in ["config", "proxy"]

dotted_key := `^\s*(?:(?:[\w-]+|"[^"]*"|'[^']*')\s*\.\s*)+(?:[\w-]+|"[^"]*"|'[^']*')\s*=`

# The lines that look like a dotted key. Only the parser can tell them from the inside of a long string.
suspects[json.marshal(path)] := {"path": path, "lines": lines} if {
	certified[input.object.kind]
	some path in config_paths
	text := object.get(input.object, path, null)
	is_string(text)
	lines := {(i + 1) | some i, line in split(text, "\n"); regex.match(dotted_key, line)}
	count(lines) > 0
}

needs.documents[id] := {"path": suspect.path, "format": "toml", "keys": true} if some id, suspect in suspects

# METADATA
# title: A component's config has no dotted keys
# description: The operator's parser is older than TOML 0.5, which brought them, so it cannot read the object.
# custom:
#   fix: Put the key under a [table] header.
deny["dotted-key"] contains {
	"path": suspect.path,
	"line": key.line,
	"message": "the operator cannot parse a dotted key",
	"hint": "put the key under a [table] header",
} if {
	some id, suspect in suspects
	some key in input.facts.documents[id].keys
	key.line in suspect.lines
}
