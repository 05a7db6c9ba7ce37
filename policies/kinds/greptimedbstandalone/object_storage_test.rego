package greptimedbstandalone_test

examples["one-provider"] := [
	{"spec": {"objectStorage": {"s3": s3, "cache": {}}}, "at": []},
	{"spec": {"objectStorage": {"s3": s3, "gcs": {"scope": "a"}}}, "at": ["spec.objectStorage"], "says": "gcs and s3"},
]

oss := {"objectStorage": {"oss": s3}}

endpoint_variable := main({"env": [{"name": "GREPTIMEDB_STANDALONE__STORAGE__ENDPOINT", "value": "e"}]})

further(store) := config({"storage": {"providers": [store]}})

examples["provider-incomplete"] := [
	{"spec": oss, "facts": config({"storage": {"endpoint": "e"}}), "at": []},
	{"spec": oss, "facts": {"documents": {"config": {"error": {}}}}, "at": []},
	{"spec": object.union(oss, endpoint_variable), "at": []},
	{"spec": object.union(oss, main({"envFrom": [{}]})), "at": ["spec.objectStorage.oss.endpoint"], "severity": "warning"},
	{"spec": object.union(oss, main({"envFrom": [{"prefix": "APP_"}]})), "at": ["spec.objectStorage.oss.endpoint"]},
	{"spec": oss, "facts": config({"storage": {"type": "File"}}), "at": []},
	{"spec": {"objectStorage": {"s3": object.union(s3, {"bucket": ""})}}, "facts": config({"storage": {"bucket": "b"}}), "at": []},
	{"spec": variable("STORAGE__BUCKET", "b"), "facts": config({"storage": {"type": "Gcs"}}), "at": []},
	{"spec": main({"env": [{"name": "AWS_REGION"}]}), "facts": config({"storage": {"type": "S3", "bucket": "b"}}), "at": []},
	{"facts": config({"storage": {"type": "Gcs"}}), "at": ["spec.config: storage.type"], "says": "needs storage.bucket"},
	{"spec": variable("STORAGE__TYPE", "Gcs"), "at": [first_variable]},
	{"facts": config({"storage": {"type": "S3", "bucket": "b"}}), "at": ["spec.config: storage.type"], "severity": "warning"},
	{"facts": further({"type": "Oss", "bucket": "b"}), "at": ["spec.config: storage.providers[0]"], "says": "endpoint"},
	{"facts": further({"type": "S3", "bucket": "b"}), "at": ["spec.config: storage.providers[0]"], "severity": "warning"},
	{"spec": oss, "at": ["spec.objectStorage.oss.endpoint"]},
	{
		"spec": object.union(oss, endpoint_variable), "facts": config({"storage": {"endpoint": ""}}),
		"at": ["spec.config: storage.endpoint"],
	},
	{"spec": {"objectStorage": {"azblob": {"container": "", "endpoint": "e"}}}, "at": ["spec.objectStorage.azblob.container"]},
]

examples["dotted-bucket"] := [
	{"spec": {"objectStorage": {"s3": {"bucket": "a.b"}}}, "at": []},
	{
		"spec": {"objectStorage": {"s3": {"bucket": "a.b", "enableVirtualHostStyle": true}}},
		"at": ["spec.objectStorage.s3.bucket"],
	},
	{
		"spec": {"objectStorage": {"s3": s3}},
		"facts": config({"storage": {"bucket": "a.b", "enable_virtual_host_style": true}}), "at": ["spec.config: storage.bucket"],
	},
	{
		"facts": further({"type": "S3", "bucket": "a.b", "enable_virtual_host_style": true}),
		"at": ["spec.config: storage.providers[0]"],
	},
]

examples["cache-capacity"] := [
	{"spec": {"objectStorage": {"s3": s3, "cache": {"cacheCapacity": " 1.5 GiB"}}}, "at": []},
	{"spec": {"objectStorage": {"cache": {"cacheCapacity": "5Gi"}}}, "at": []},
	{
		"spec": {"objectStorage": {"cache": {"cacheCapacity": "5Gi"}}},
		"facts": config({"storage": {"type": "S3"}}),
		"at": ["spec.objectStorage.cache.cacheCapacity"],
	},
	{
		"spec": {"objectStorage": {"s3": s3, "cache": {"cacheCapacity": "5Gi"}}},
		"at": ["spec.objectStorage.cache.cacheCapacity"],
	},
]
