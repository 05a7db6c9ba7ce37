package greptimedbstandalone

import data.lib.names
import data.lib.quantity

old_disks := disks_of(old_spec)

claim_hint := "keep it as it was, or delete and re-create the resource"

# METADATA
# title: An update leaves the claim templates as they are
# description: Kubernetes does not let a StatefulSet's claim templates change.
# custom:
#   fix: Keep the old value. To grow a volume, edit its PersistentVolumeClaim.
deny["claim-immutable"] contains {
	"path": disk_field("data", "useEmptyDir"),
	"message": "cannot be switched after creation",
	"hint": claim_hint,
} if {
	object.get(old_disks.data, "useEmptyDir", false) != object.get(disks.data, "useEmptyDir", false)
}

deny["claim-immutable"] contains {
	"path": path,
	"message": "cannot be added or removed after creation",
	"hint": claim_hint,
} if {
	had_claims
	some role, path in disk_fields
	count(object.filter(old_disks, [role])) != count(object.filter(disks, [role]))
}

deny["claim-immutable"] contains {
	"path": disk_field(role, name),
	"message": sprintf("cannot change from %s after creation", [json.marshal(object.get(old, name, null))]),
	"hint": object.get({"storageSize": "keep it, and edit the PersistentVolumeClaim instead"}, name, claim_hint),
} if {
	had_claims
	not disks.data.useEmptyDir
	some role, old in old_disks
	new := claim_template(role, disks[role])
	some name, value in claim_template(role, old)
	new[name] != value
}

# A stored spec from which no StatefulSet could be made may be mended freely.
had_claims if {
	not old_disks.data.useEmptyDir
	every disk in old_disks {
		names.is_dns_label(disk.name)
		quantity.parse(disk.storageSize) > 0
	}
}

# The labels of a claim that the reconciler sets, whatever the author writes.
own_labels("data") := ["app.greptime.io/component"]

own_labels(role) := ["app.greptime.io/component", "app.greptime.io/fileStorageType"] if role != "data"

claim_template(role, disk) := {
	"name": object.get(disk, "name", ""),
	"storageSize": [size | size := quantity.parse(disk.storageSize)],
	"storageClassName": object.get(disk, "storageClassName", null),
	"labels": object.remove(object.get(disk, "labels", {}), own_labels(role)),
	"annotations": object.get(disk, "annotations", {}),
}

# METADATA
# title: An update leaves the data where the database looks for it
# description: Nothing is moved, so the database would start without what it has written.
# custom:
#   fix: Move the data yourself before the pod restarts, or keep the old value.
warn["data-moved"] contains {
	"path": path,
	"message": sprintf("changes from %s, and existing data is not moved", [json.marshal(old)]),
	"hint": move_hint,
} if {
	some path, old in data_locations(old_spec)
	new_locations[path] != old
}

new_locations := data_locations(spec)

data_locations(of) := object.union_n([
	{
		["spec", "datanodeStorage", "dataHome"]: setting(of, ["datanodeStorage", "dataHome"]),
		["spec", "wal"]: wal_kind(of),
		["spec", "objectStorage"]: array.concat(providers_of(of), ["local files"])[0],
	},
	{disk_field(role, "mountPath"): disk.mountPath | some role, disk in disks_of(of)},
	{["spec", "objectStorage", provider, name]: of.objectStorage[provider][name] |
		some provider in providers_of(of)
		some name in ["bucket", "container", "root"]
	},
])

wal_kind(of) := "kafka" if {
	of.wal.kafka
} else := "raftEngine"
