package greptimedbstandalone

import data.lib.quantity

disk_fields := {
	"data": ["spec", "datanodeStorage", "fs"],
	"wal": ["spec", "wal", "raftEngine", "fs"],
	"cache": ["spec", "objectStorage", "cache", "fs"],
}

# A spec's file storages by role.
disks_of(of) := object.union({"data": data_disk}, others) if {
	written_fields := {name: value |
		some name, value in of.datanodeStorage.fs
		not [name, value] in {["name", ""], ["mountPath", ""]}
	}
	data_disk := object.union(default_spec.datanodeStorage.fs, written_fields)
	others := {role: disk |
		some role in ["wal", "cache"]
		disk := object.get({"spec": of}, disk_fields[role], false)
		is_object(disk)
	}
}

disks := disks_of(spec)

disk_field(role, name) := array.concat(disk_fields[role], [name])

# METADATA
# title: A WAL or cache volume has a name, a mount path and a size
# description: Only the data volume has defaults.
# custom:
#   fix: Add the field.
#   waivable: false
deny["fs-incomplete"] contains {
	"path": disk_field(role, name),
	"message": sprintf("is required for the %s volume", [role]),
	"hint": "add it",
} if {
	some role in ["wal", "cache"]
	disk := disks[role]
	some name in ["name", "mountPath", "storageSize"]
	object.get(disk, name, "") == ""
}

# METADATA
# title: A volume's size is a quantity, and a claim's is above zero
# description: The schema's pattern lets through sizes such as 1.2.3Gi, from which no claim can be made.
# custom:
#   fix: Write the size like 10Gi.
#   waivable: false
deny["storage-size"] contains {
	"path": disk_field(role, "storageSize"),
	"message": sprintf("%q is not a size that a volume can have", [disk.storageSize]),
	"hint": `use a quantity above zero, such as "10Gi"`,
} if {
	some role, disk in disks
	disk.storageSize != ""
	not has_usable_size(role, disk)
}

has_usable_size(_, disk) if quantity.parse(disk.storageSize) > 0

has_usable_size("data", disk) if {
	disk.useEmptyDir
	quantity.parse(disk.storageSize) == 0
}

# METADATA
# title: Data in an emptyDir goes without WAL and cache volumes
# description: With useEmptyDir the StatefulSet has no claim templates, so their mounts would have no volume.
# custom:
#   fix: Turn useEmptyDir off, or remove the other volumes.
deny["emptydir-with-claims"] contains {
	"path": disk_field("data", "useEmptyDir"),
	"message": sprintf("leaves no claim for %s", [concat(".", path)]),
	"hint": "turn it off, or remove that volume",
} if {
	spec.datanodeStorage.fs.useEmptyDir
	some role, path in object.remove(disk_fields, ["data"])
	disks[role]
}

# METADATA
# title: Every field that is set has an effect
# description: Some fields are read only together with others.
# custom:
#   fix: Remove the field, or add what it depends on.
warn["ignored-field"] contains {
	"path": disk_field("data", "storageClassName"),
	"message": "has no effect with useEmptyDir",
	"hint": "remove one of them",
} if {
	spec.datanodeStorage.fs.useEmptyDir
	spec.datanodeStorage.fs.storageClassName != ""
}

warn["ignored-field"] contains {
	"path": disk_field(role, "useEmptyDir"),
	"message": "has no effect, since only the data volume can be an emptyDir",
	"hint": "remove it",
} if {
	some role in ["wal", "cache"]
	disks[role].useEmptyDir
}
