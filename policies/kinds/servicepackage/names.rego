package servicepackage

import data.lib.clashes
import data.lib.names

# METADATA
# title: No two children of a kind share a name
# description: Only one of them could exist.
# custom:
#   fix: Rename or remove one of the entries.
#   waivable: false
deny["duplicate-name"] contains in_payload(fault) if {
	some kind in {child.kind | some child in named_children}
	entries := [child | some child in named_children; child.kind == kind; child.value != ""]
	some fault in clashes.faults(entries, "rename or remove one")
}

# METADATA
# title: Accounts and workloads have valid names
# description: A StatefulSet's name, with the revision hash, must also fit a pod's label.
# custom:
#   fix: Use a DNS subdomain, or for a StatefulSet a DNS label of up to 52 characters.
#   waivable: false
deny["child-name"] contains in_payload({
	"path": child.path,
	"message": sprintf("%q cannot name a %s", [child.value, child.kind]),
	"hint": name_hint(child.kind, child.value),
}) if {
	some child in named_children
}

name_hint("StatefulSet", name) := "use up to 52 lower-case letters, digits and inner dashes" if not is_stateful_name(name)

name_hint(kind, name) := names.dns_subdomain_hint if {
	kind in {"ServiceAccount", "Deployment", "DaemonSet"}
	not names.is_dns_subdomain(name)
}

is_stateful_name(name) if {
	count(name) <= 52
	names.is_dns_label(name)
}

named_children := array.flatten([
	[{"kind": crd.kind, "path": crd.path, "value": crd.name} | some crd in crds],
	[placed_name("ServiceAccount", entry, "serviceAccountName") | some entry in permissions],
	[placed_name(entry.kind, entry, "name") | some entry in workload_entries(payload)],
])

placed_name(kind, entry, field) := {"kind": kind, "path": array.concat(entry.path, [field]), "value": name_in(entry, field)}

# Undefined where the name has the wrong type.
name_in(entry, field) := "" if {
	is_object(entry.value)
	object.get(entry.value, field, null) == null
} else := entry.value[field] if {
	is_string(entry.value[field])
}
