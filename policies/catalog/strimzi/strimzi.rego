# METADATA
# title: Strimzi
# description: The Secrets of a certificate authority that the user provides, which are named after the Kafka.
package strimzi

import data.lib.references

default paused := false

paused if input.object.metadata.annotations["strimzi.io/pause-reconciliation"] == "true"

authority_refs contains {
	"path": ["spec", field, "generateCertificateAuthority"],
	"kind": "Secret",
	"name": concat("", [input.object.metadata.name, stem, suffix]),
} if {
	input.object.kind == "Kafka"
	not paused
	is_string(input.object.metadata.name)
	some field, stem in {"clusterCa": "-cluster-ca", "clientsCa": "-clients-ca"}
	input.object.spec[field].generateCertificateAuthority == false
	some suffix in ["", "-cert"]
}

needs.secrets := references.wanted(authority_refs, "Secret")

# METADATA
# title: A certificate authority that is not generated has both of its Secrets
# description: The operator starts no broker without the one for the certificate and the one for the key.
# entrypoint: true
# custom:
#   fix: Create the Secrets, or let the operator generate the authority.
deny["authority-missing"] contains finding if some finding in references.missing(authority_refs, "Secret")
