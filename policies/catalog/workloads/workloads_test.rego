package workloads_test

import data.workloads as policy

test_name_lengths[length] if {
	some length, faults in {52: 0, 53: 1}
	name := concat("", ["a" | some _ in numbers.range(1, length)])
	count(policy.deny["name-length"]) == faults with input.object as {"kind": "StatefulSet", "metadata": {"name": name}}
}
