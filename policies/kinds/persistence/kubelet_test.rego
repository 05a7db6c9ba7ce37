package persistence_test

import data.lib.examples as harness
import data.persistence as policy

test_the_pod_gets_the_rules_of_workloads if {
	pod := harness._faulty_pod
	request := harness.request(base, {"spec": with_pod(pod)})
	facts := harness.answers(policy.needs, harness._faulty_pod_cluster, {}) with input as request
	informed := object.union(request, {"facts": object.filter(facts, ["secrets", "configmaps", "objects"])})
	found := harness.lines({"deny": policy.deny_shared}) with input as informed
	harness._embedded_pod_severities(found) == object.remove(harness._embedded_pod_rules, ["unschedulable"])
}
