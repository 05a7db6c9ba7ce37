package declared

import data.lib.objects
import data.lib.references
import data.lib.startup

has_keys(ref) if [ref.apiVersion, ref.kind] in {["v1", "Secret"], ["v1", "ConfigMap"]}

keyed_refs contains ref if {
	some ref in refs
	has_keys(ref)
}

object_refs contains ref if {
	some ref in (refs - keyed_refs)
	not ref.optional

	# Kubernetes makes this one in every namespace.
	[ref.apiVersion, ref.kind, ref.name] != ["v1", "ServiceAccount", "default"]
}

needs.secrets := references.wanted(keyed_refs | pod_refs, "Secret")

needs.configmaps := references.wanted(keyed_refs | pod_refs, "ConfigMap")

needs.objects := object.union_n([
	objects.wanted(union({object_refs, document_holders, {home_of(ref) | some ref in refs}})),
	startup.wanted_objects(pods),
	selection_needs,
])

softened(ref) := object.union(ref, {"warns": true}) if {
	reference_declarations[ref.declaration].severity == "warning"
} else := ref

softened_if_absent(ref) := object.union(ref, {"warns": true}) if {
	reference_declarations[ref.declaration].comesLater
} else := softened(ref)

missing(kind) := {finding |
	some ref in keyed_refs
	some finding in references.missing([softened_if_absent(ref)], kind)
	is_expected(ref)
}

lacking_keys(kind) := {finding |
	some ref in keyed_refs
	some finding in references.lacking_keys([softened(ref)], kind)
}

# METADATA
# title: Every Secret that a declared reference names exists
# description: The operator cannot go on without it. The Secret may yet come, so at apply the catalog only warns.
# entrypoint: true
# custom:
#   fix: Create the Secret, or correct its name.
deny["secret-missing"] contains finding if some finding in missing("Secret")

# METADATA
# title: Every ConfigMap that a declared reference names exists
# description: The operator cannot go on without it. The ConfigMap may yet come, so at apply the catalog only warns.
# custom:
#   fix: Create the ConfigMap, or correct its name.
deny["configmap-missing"] contains finding if some finding in missing("ConfigMap")

# METADATA
# title: A Secret has the keys that a declared reference reads
# description: The operator fails, or goes on without the value. An empty value counts as present.
# custom:
#   fix: Add the key to the Secret first, or correct its name.
deny["secret-key"] contains finding if some finding in lacking_keys("Secret")

# METADATA
# title: A ConfigMap has the keys that a declared reference reads
# description: The operator fails, or goes on without the value. An empty value counts as present.
# custom:
#   fix: Add the key to the ConfigMap first, or correct its name.
deny["configmap-key"] contains finding if some finding in lacking_keys("ConfigMap")

absent_refs contains ref if {
	some ref in object_refs
	objects.is_absent(ref)
	is_expected(ref)
}

is_required(declaration) if {
	declaration.severity == "error"
	not input.dry_run
	not references.is_applied_with_others
}

# METADATA
# title: Every other object that a declared reference names exists
# description: Tools apply such objects in any order, and operators try again. So this only warns, unless declared otherwise.
# custom:
#   fix: Correct the name, or create the object.
warn["object-missing"] contains objects.absence(ref, "create it, or correct the name") if {
	some ref in absent_refs
	not is_required(reference_declarations[ref.declaration])
}

deny["object-missing"] contains objects.absence(ref, "apply it first, or correct the name") if {
	some ref in absent_refs
	is_required(reference_declarations[ref.declaration])
}
