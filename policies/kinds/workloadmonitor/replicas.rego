package workloadmonitor

# METADATA
# title: replicas is not negative
# description: It is a number of Pods.
# custom:
#   fix: Use 0 or more, or leave it out.
deny["replicas-negative"] contains _negative("replicas")

# METADATA
# title: minReplicas is not negative
# description: It is a number of Pods.
# custom:
#   fix: Use 0 or more, or leave it out.
deny["min-replicas-negative"] contains _negative("minReplicas")

# METADATA
# title: minReplicas is within replicas
# description: >-
#   The monitor would not be operational even with every replica ready. Charts
#   that are scaled to zero do this, so it only warns.
# custom:
#   fix: Lower minReplicas or raise replicas.
warn["min-above-replicas"] contains {
	"path": ["spec", "minReplicas"],
	"message": sprintf("%v is more than spec.replicas, %v, so the monitor will not be operational", [minimum, replicas]),
} if {
	minimum := _count("minReplicas")
	replicas := _count("replicas")
	minimum > replicas
	replicas >= 0
}

_negative(field) := {"path": ["spec", field], "message": sprintf("%v is negative", [value])} if {
	value := _count(field)
	value < 0
}

# Rego orders null below every number, so a null must not reach a comparison.
_count(field) := value if {
	value := input.object.spec[field]
	is_number(value)
}
