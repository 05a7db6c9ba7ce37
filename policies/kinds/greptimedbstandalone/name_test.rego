package greptimedbstandalone_test

examples["name-invalid"] := [
	{"metadata": {"name": "a2345678901234567890123456789012345678901"}, "at": []},
	{"metadata": {"name": "a23456789012345678901234567890123456789012"}, "at": ["metadata.name"], "says": "42"},
	{"metadata": {"name": "a.b"}, "at": ["metadata.name"]},
	{"metadata": {"name": "1a"}, "at": ["metadata.name"], "severity": "warning", "says": "1.36"},
]
