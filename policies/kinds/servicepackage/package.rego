package servicepackage

spec := object.get(input.object, "spec", {})

old_spec := object.get(input.old_object, "spec", {})

version := object.get(spec, "version", "")

only_clears_version if {
	version == ""
	old_spec.version != ""
	object.remove(spec, ["version"]) == object.remove(old_spec, ["version"])
}

# Uninstalling grants nothing, unless it is what first admits a stored payload.
exempt if {
	only_clears_version
	not input.fresh
}

content_exempt if exempt

# An installed package is uninstalled without a look at its payload.
content_exempt if {
	only_clears_version
	input.old_object.status.currentVersion != ""
}

# METADATA
# title: The package is in kappital-system
# description: Cluster-scoped children carry only the package's name, so all packages share one namespace.
# custom:
#   fix: Use the namespace kappital-system.
#   waivable: false
deny["wrong-namespace"] contains {
	"path": ["metadata", "namespace"],
	"message": sprintf("packages are not served in %q", [namespace]),
	"hint": "use kappital-system",
} if {
	namespace := input.object.metadata.namespace
	namespace != "kappital-system"
	not exempt
}

# METADATA
# title: The name fits a label
# description: Every child is labelled with the package's name.
# custom:
#   fix: Use up to 63 characters.
#   waivable: false
deny["name-too-long"] contains {
	"path": ["metadata", "name"],
	"message": sprintf("has %d characters, and the children's label holds 63", [length]),
	"hint": "shorten it",
} if {
	length := count(input.object.metadata.name)
	length > 63
	not content_exempt
}

# METADATA
# title: The package has a serviceID and a name
# description: Kappital requires both fields, though either may be empty.
# custom:
#   fix: Set spec.serviceID and spec.name.
deny["identity-required"] contains {"path": ["spec", field], "message": "is required", "hint": `set it, if only to ""`} if {
	not content_exempt
	some field in ["serviceID", "name"]
	not is_string(object.get(spec, field, null))
}

# METADATA
# title: A new package has a version
# description: A package is uninstalled by clearing its version, which takes having one.
# custom:
#   fix: Set spec.version.
warn["no-version"] contains {
	"path": ["spec", "version"],
	"message": "is empty, so only deleting the package will uninstall it",
	"hint": "set one",
} if {
	version == ""
	input.operation == "CREATE"
}

# METADATA
# title: A new payload has a new version
# description: The change is applied, but the status shows no upgrade.
# custom:
#   fix: Change spec.version with the payload.
warn["same-version"] contains {
	"path": ["spec", "version"],
	"message": "is unchanged although the payload changes",
	"hint": "change it too",
} if {
	version == object.get(old_spec, "version", "")
	old_payload != payload
}

# METADATA
# title: Nothing is expected of rawResources
# description: The field is stored and never installed.
# custom:
#   fix: Move its content into spec.resources, or apply it separately.
warn["raw-resources-ignored"] contains {
	"path": ["spec", "rawResources"],
	"message": "is stored but never installed",
	"hint": "apply these objects separately",
} if {
	spec.rawResources[0]
}
