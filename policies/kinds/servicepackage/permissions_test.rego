package servicepackage_test

examples["rule-invalid"] := [
	{"facts": holding(granting([pod_reader, {"verbs": ["get"], "nonResourceURLs": ["/a"], "resources": null}])), "at": []},
	{"facts": holding(granting([object.union(pod_reader, {"verbs": null})])), "at": first_rule, "says": "verbs"},
	{"facts": holding(granting([{"verbs": ["get"], "resources": ["pods"]}, 7])), "at": first_rule, "says": "nothing"},
	{"facts": holding(granting([object.union(pod_reader, {"nonResourceURLs": ["/a"]})])), "at": first_rule, "says": "mixes"},
]

examples["wildcard-rule"] := [
	{"facts": holding(granting([pod_reader])), "at": []},
	{"facts": holding(granting([{"verbs": ["*"], "resources": ["*/scale"]}])), "at": first_rule, "says": "verbs and resources"},
]

examples["foreign-account"] := [
	{"facts": holding(with_pod({"serviceAccountName": "default", "serviceAccount": null})), "at": []},
	{"facts": holding(object.union(granting([]), with_pod({"serviceAccountName": "lamp"}))), "at": []},
	{"facts": holding(with_pod({"serviceAccountName": "lamp"})), "at": in_spec(["template.spec.serviceAccountName"])},
	{"facts": holding(with_pod({"serviceAccount": "lamp"})), "at": in_spec(["template.spec.serviceAccount"])},
	{"facts": holding({"permissions": [{"serviceAccountName": "default"}]}), "at": at(["permissions[0].serviceAccountName"])},
]
