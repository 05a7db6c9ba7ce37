package greptimedbstandalone

import data.lib.clashes
import data.lib.labels
import data.lib.paths
import data.lib.pods

base := {"path": ["spec", "base"], "value": spec.base}

main := {"path": ["spec", "base", "main"], "value": spec.base.main}

other_containers := [{"path": ["spec", "base", field, i], "value": container} |
	some field in ["additionalContainers", "initContainers"]
	some i, container in spec.base[field]
]

containers := array.concat([main | main], other_containers)

# METADATA
# title: There is a pod template
# description: Without one there is nothing to run.
# custom:
#   fix: Add spec.base.main.image.
#   waivable: false
deny["base-required"] contains {
	"path": ["spec", "base"],
	"message": "is required",
	"hint": "add it, with main.image",
} if {
	not spec.base
}

# METADATA
# title: The database has an image
# description: There is no default, since the version is the author's choice.
# custom:
#   fix: Set spec.base.main.image.
#   waivable: false
deny["image-required"] contains {
	"path": ["spec", "base", "main", "image"],
	"message": "is required",
	"hint": `name an image such as "greptime/greptimedb:v1.1.4"`,
} if {
	object.get(spec.base, ["main", "image"], "") == ""
}

# METADATA
# title: Containers have distinct names
# description: Kubernetes rejects a pod in which two share a name, and the database's own is "standalone".
# custom:
#   fix: Rename the container.
deny["container-name"] contains finding if {
	other_containers != []
	written := [paths.child(container, "name") | some container in other_containers]
	own := {"label": "the name of the database's container", "value": "standalone"}
	some finding in clashes.faults(array.concat([own], written), "choose another name")
}

# METADATA
# title: Kubernetes accepts the pod
# description: >-
#   A StatefulSet's pod always restarts and has no deadline; requests fit their
#   limits, a probe has one handler, and labels are well formed.
# custom:
#   fix: Correct the field as the message says.
deny["pod-invalid"] contains finding if {
	object.keys(spec.base) != {"main"}
	some finding in (pods.workload_faults(base) | pods.spec_faults(base))
}

deny["pod-invalid"] contains finding if {
	some container in other_containers
	some finding in pods.container_faults(container)
}

deny["pod-invalid"] contains finding if {
	some container in containers
	some finding in pods.resource_faults(paths.child(container, "resources"))
}

deny["pod-invalid"] contains finding if {
	some container in containers
	object.filter(container.value, pods.probes) != {}
	some finding in pods.probe_faults(container)
}

deny["pod-invalid"] contains finding if {
	some path, map in label_maps
	is_object(map)
	some finding in labels.faults(path, map)
}

deny["pod-invalid"] contains {
	"path": ["spec", "base", "dnsPolicy"],
	"message": `"None" needs a dnsConfig, which this kind does not have`,
	"hint": "use another policy",
} if {
	spec.base.dnsPolicy == "None"
}

deny["pod-invalid"] contains {
	"path": ["spec", "rollingUpdate", "partition"],
	"message": "must not be negative",
	"hint": "use 0",
} if {
	spec.rollingUpdate.partition < 0
}

label_maps[["spec", "base", "labels"]] := spec.base.labels

label_maps[["spec", "base", "nodeSelector"]] := spec.base.nodeSelector

label_maps[["spec", "service", "labels"]] := spec.service.labels

label_maps[["spec", "prometheusMonitor", "labels"]] := spec.prometheusMonitor.labels

label_maps[["spec", "datanodeStorage", "fs", "labels"]] := spec.datanodeStorage.fs.labels

label_maps[["spec", "wal", "raftEngine", "fs", "labels"]] := spec.wal.raftEngine.fs.labels

label_maps[["spec", "objectStorage", "cache", "fs", "labels"]] := spec.objectStorage.cache.fs.labels

# METADATA
# title: A probe names a port of its own container, and the database's HTTP probe goes to the HTTP port
# description: A readiness or startup probe on an absent name never passes. Another number only warns.
# custom:
#   fix: Use the number of spec.httpPort, or the port name "http".
warn["probe-port"] contains {
	"path": ["spec", "base", "main", probe, "httpGet", "port"],
	"message": sprintf("%v is not spec.httpPort, %v", [port, ports.httpPort]),
	"hint": `use the port name "http"`,
} if {
	some probe, written in object.filter(spec.base.main, pods.probes)
	port := written.httpGet.port
	is_number(port)
	not port in {0, ports.httpPort}
}

# METADATA
# title: The pod is not held back from updates
# description: There is one pod, with ordinal 0, so any higher partition keeps it on its old revision.
# custom:
#   fix: Set the partition to 0.
warn.partition contains {
	"path": ["spec", "rollingUpdate", "partition"],
	"message": "keeps the only pod from ever updating",
	"hint": "use 0",
} if {
	spec.rollingUpdate.partition > 0
}
