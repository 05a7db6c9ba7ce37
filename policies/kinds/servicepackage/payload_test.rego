package servicepackage_test

import data.lib.examples as harness
import data.servicepackage as policy

examples["resources-encoding"] := [
	{"facts": holding({}), "at": []},
	{"spec": {"resources": ""}, "at": ["spec.resources"], "says": "required"},
	{"facts": holding([]), "at": ["spec.resources"], "says": "array"},
	{"facts": {"documents": {"payload": {}}}, "at": ["spec.resources"], "says": "null"},
	{"facts": {"documents": {"payload": {"error": {"message": "bad", "line": 0}}}}, "at": ["spec.resources"], "says": "bad"},
	{"facts": {"documents": {"payload": {"error": {"message": "bad", "line": 2}}}}, "at": ["spec.resources"], "says": "line 2"},
]

test_the_old_payload_is_read_when_it_differs if {
	needs := policy.needs with input as harness.request(base, {"old_spec": {"resources": "W10="}})
	needs.documents.payload.base64
	needs.documents.old_payload.text == "W10="
}
