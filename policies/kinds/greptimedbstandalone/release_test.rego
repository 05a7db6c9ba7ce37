package greptimedbstandalone_test

examples["image-version"] := [
	{"spec": release("v0.12.0"), "at": []},
	{"spec": main({"image": "example.com/own:v0.1.0"}), "at": []},
	{"spec": object.union(release("v0.11.3"), started([])), "at": []},
	{"spec": release("v0.11.3"), "at": ["spec.base.main.image"], "says": "v0.12.0 or later"},
	{"spec": release("v0.12.0-nightly-20250101"), "at": ["spec.base.main.image"]},
]
