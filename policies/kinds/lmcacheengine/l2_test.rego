package lmcacheengine_test

examples["l2-one-of"] := [
	{"spec": resp({}), "at": []},
	{"spec": {"l2Backend": {"resp": null}}, "at": ["spec.l2Backend"], "says": "neither"},
	{"spec": object.union(resp({}), raw({})), "at": ["spec.l2Backend"], "says": "both"},
]

examples["empty-string"] := [
	{"spec": login, "at": []},
	{
		"spec": resp({"host": "", "authSecretRef": {"name": ""}}),
		"at": ["spec.l2Backend.resp.host", "spec.l2Backend.resp.authSecretRef.name"],
	},
	{"spec": {"l2Backend": {"raw": {"type": ""}}}, "at": ["spec.l2Backend.raw.type"]},
	{"spec": aesgcm({}), "at": ["spec.l2Backend.serde.aesgcm.masterKeySecretRef.name"]},
]

examples["serde"] := [
	{"spec": raw({"serde": {}}), "at": []},
	{"spec": {"l2Backend": {"serde": {}}}, "at": ["spec.l2Backend.serde"]},
	{"spec": object.union(raw({"serde": false}), aesgcm({"name": "key"})), "at": ["spec.l2Backend.serde"]},
]

examples["resp-host"] := [
	{"spec": resp({"host": "fd00::1"}), "at": []},
	{"spec": resp({"host": "redis:6379"}), "at": ["spec.l2Backend.resp.host"]},
]

examples["raw-type"] := [
	{"spec": raw({"type": "fs"}), "at": []},
	{"spec": raw({"type": "s3"}), "at": ["spec.l2Backend.raw.config.type"]},
]
