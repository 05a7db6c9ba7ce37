package servicepackage_test

import data.lib.examples as harness
import data.servicepackage as policy

test_the_pod_gets_the_rules_of_workloads if {
	pod := harness._faulty_pod
	deployment := {"name": "a", "spec": {"template": {"spec": pod}}}
	request := harness.request(base, {"facts": holding({"workload": {"deployments": [deployment]}})})
	facts := harness.answers(policy.needs, harness._faulty_pod_cluster, {}) with input as request
	informed := object.union(request, {"facts": object.filter(facts, ["secrets", "configmaps", "objects"])})
	found := harness.lines({"deny": policy.deny_shared}) with input as informed
	harness._embedded_pod_severities(found) == harness._embedded_pod_rules
}
