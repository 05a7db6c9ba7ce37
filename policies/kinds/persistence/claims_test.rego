package persistence_test

at_claim(i, field) := sprintf("spec.statefulSet.spec.volumeClaimTemplates[%d].%s", [i, field])

examples["pvc-name-too-long"] := [
	{"spec": with_claims([claim(letters(49), "1Gi")]), "at": []},
	{"spec": with_claims([claim(letters(50), "1Gi")]), "at": [at_claim(0, "metadata.name")], "says": "by 1"},
]

examples["claim-invalid"] := [
	{"spec": substituting("$X", with_claims([claim("a", "1Gi"), claim("$X", 1)])), "at": []},
	{"spec": with_claims([claim("a", "1Gi"), claim("a", "1Gi")]), "at": [at_claim(1, "metadata.name")]},
	{
		"spec": with_claims([claim("A", "0")]),
		"at": [at_claim(0, "metadata.name"), at_claim(0, "spec.resources.requests.storage")],
	},
	{
		"spec": with_claims([{}]),
		"at": [at_claim(0, "metadata.name"), at_claim(0, "spec.accessModes"), at_claim(0, "spec.resources.requests.storage")],
	},
]
