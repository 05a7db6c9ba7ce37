# METADATA
# title: workloads
# description: What Kubernetes stores, though it can never make a workload's pods. Their own rules are in lib.startup.
package workloads

# METADATA
# title: A StatefulSet's name has at most 52 characters
# description: Its pods get a label of the name and a hash, and a label holds 63. Kubernetes checks other kinds' names itself.
# entrypoint: true
# custom:
#   fix: Shorten the name.
deny["name-length"] contains {
	"path": ["metadata", "name"],
	"message": sprintf("has %d characters, and past 52 no pod can be made", [length]),
	"hint": "shorten it",
} if {
	input.object.kind == "StatefulSet"
	length := count(input.object.metadata.name)
	length > 52
}
