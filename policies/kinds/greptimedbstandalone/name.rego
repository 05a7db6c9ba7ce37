package greptimedbstandalone

import data.lib.names

# METADATA
# title: The name can name a Service and label a pod
# description: >-
#   The children are named NAME-standalone, which must be a Service's name and,
#   with the revision hash, fit the 63 characters of a pod label. A digit in front only
#   warns, since Kubernetes accepts it from 1.36.
# custom:
#   fix: Use up to 41 lower-case letters, digits and dashes, and start with a letter.
deny["name-invalid"] contains {
	"path": ["metadata", "name"],
	"message": sprintf("has %d characters, and the pod's revision label leaves room for 41", [length]),
	"hint": "shorten it",
} if {
	length := count(input.object.metadata.name)
	length > 41
}

deny["name-invalid"] contains finding if {
	some finding in names.service_faults(["metadata", "name"], input.object.metadata.name)
}
