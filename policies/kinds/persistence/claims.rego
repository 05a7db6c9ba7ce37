package persistence

import data.lib.clashes
import data.lib.names
import data.lib.paths
import data.lib.quantity

# METADATA
# title: The name of an instance's claim has up to 63 characters
# description: It is CLAIM-INSTANCE-0, so the claim's and the template's names, as written, have up to 51 together.
# custom:
#   fix: Shorten the claim's name or the template's.
deny["pvc-name-too-long"] contains {
	"path": ["spec", "statefulSet", "spec", "volumeClaimTemplates", i, "metadata", "name"],
	"message": sprintf("gives claims whose names have %d characters, and the limit is 63", [length]),
	"hint": sprintf("shorten it or the template's name by %d", [length - 63]),
} if {
	some i, claim in spec.statefulSet.spec.volumeClaimTemplates
	length := count(concat("-", [claim.metadata.name, sample_name, "0"]))
	length > 63
}

# METADATA
# title: A claim template has a name of its own, access modes and a size
# description: Kubernetes may accept the StatefulSet without them, and then fails to make its claims and pods.
# custom:
#   fix: Give it a distinct DNS label as its name, spec.accessModes and spec.resources.requests.storage.
deny["claim-invalid"] contains fault if some fault in claim_faults(workload)

claim_faults(of) := union({repeats, name_faults(claims), mode_faults(claims), size_faults(claims)}) if {
	claims := paths.children(of, "volumeClaimTemplates")
	repeats := clashes.faults([paths.child(paths.child(claim, "metadata"), "name") | some claim in claims], "choose another name")
}

name_faults(claims) := {{
	"path": array.concat(claim.path, ["metadata", "name"]),
	"message": sprintf("%q cannot name a volume", [name]),
	"hint": names.dns_label_hint,
} |
	some claim in claims
	name := object.get(claim.value, ["metadata", "name"], "")
	not names.is_dns_label(name)
}

mode_faults(claims) := {{
	"path": array.concat(claim.path, ["spec", "accessModes"]),
	"message": "the claim has no access mode",
	"hint": `add one, such as "ReadWriteOnce"`,
} |
	some claim in claims
	object.get(claim.value, ["spec", "accessModes"], []) == []
}

size_faults(claims) := {{
	"path": array.concat(claim.path, ["spec", "resources", "requests", "storage"]),
	"message": "the claim requests no storage",
	"hint": `use a quantity above zero, such as "1Gi"`,
} |
	some claim in claims
	not has_size(claim.value)
}

has_size(claim) if quantity.parse(claim.spec.resources.requests.storage) > 0
