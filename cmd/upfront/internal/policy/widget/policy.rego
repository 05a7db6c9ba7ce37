# METADATA
# title: Widget
# description: A Widget has TOML in spec.config, and names a Secret in spec.secretName.
package widget

import data.lib.documents
import data.lib.secrets

# METADATA
# description: Fills the field if the author left it out.
# entrypoint: true
defaults contains {"path": ["spec", "replicas"], "value": 1}

config_path := ["spec", "config"]

# upfront parses the field, and answers in input.facts.documents.config.
needs.documents.config := {"path": config_path, "format": "toml"} if is_string(input.object.spec.config)

# METADATA
# title: The config is TOML
# description: A Widget stops at start-up on a config that it cannot read.
# custom:
#   fix: Correct the syntax.
deny["toml-syntax"] contains finding if some finding in documents.syntax_faults("config", config_path, "TOML")

# METADATA
# title: A Widget has no more workers than the Policy allows
# description: Each worker holds a connection to the shared database.
# custom:
#   fix: Use fewer workers.
deny.workers contains {
	"path": config_path,
	"key": ["server", "workers"],
	"message": sprintf("server.workers is above %v", [input.parameters.maxWorkers]),
} if {
	workers := input.facts.documents.config.value.server.workers
	is_number(workers)
	workers > to_number(input.parameters.maxWorkers)
}

secret_refs.login := {"path": ["spec", "secretName"], "name": name, "keys": ["username", "password"]} if {
	name := input.object.spec.secretName
	is_string(name)
}

needs.secrets := secrets.wanted(secret_refs)

needs.objects[id] := need if some id, need in secrets.certificates(secret_refs)

# METADATA
# title: Every Secret that is named exists
# description: Nothing that needs it can start.
# custom:
#   fix: Create the Secret first.
deny["secret-missing"] contains finding if some finding in secrets.missing(secret_refs)

# METADATA
# title: Every Secret has the keys that are read from it
# description: A missing key shows only when it is first used.
# custom:
#   fix: Add the key to the Secret.
deny["secret-key"] contains finding if some finding in secrets.lacking_keys(secret_refs)
