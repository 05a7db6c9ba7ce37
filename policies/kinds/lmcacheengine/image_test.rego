package lmcacheengine_test

payload(image) := {"injection": {"payloadImage": image}}

examples["image-reference"] := [
	{"spec": {"image": {"repository": "registry.example:5000/a/b"}}, "at": []},
	{"spec": {"image": {"tag": ""}}, "at": ["spec.image"]},
	{"spec": payload({"repository": "a:v1", "tag": "latest"}), "at": ["spec.injection.payloadImage"]},
]

examples["payload-image"] := [
	{"spec": {"injection": {"targetContainer": "vllm"}}, "at": []},
	{"spec": payload({"repository": "lmcache/vllm-openai"}), "at": ["spec.injection.payloadImage.repository"]},
]
