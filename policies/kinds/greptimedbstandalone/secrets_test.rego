package greptimedbstandalone_test

import data.lib.examples as harness

tls := {"tls": {"secretName": "cert"}}

examples["secret-missing"] := [
	{"spec": tls, "facts": {"secrets": {"tls": harness.secret([])}}, "at": []},
	{"spec": {"objectStorage": {"s3": {"secretName": ""}}}, "at": []},
	{"spec": tls, "facts": {"secrets": {"tls": {"exists": false}}}, "at": ["spec.tls.secretName"], "says": "await-secrets"},
	{
		"metadata": {"name": "db", "annotations": {"upfront.dev/await-secrets": "true"}},
		"spec": {"objectStorage": {"s3": {"secretName": "db-standalone"}}},
		"facts": {"secrets": {"s3": {"exists": false}}},
		"at": ["spec.objectStorage.s3.secretName"], "says": "another name",
	},
	{"spec": {"tls": {"secretName": ""}}, "at": ["spec.tls.secretName"]},
]

examples["secret-key"] := [
	{"spec": tls, "facts": {"secrets": {"tls": harness.secret(["tls.crt", "tls.key"])}}, "at": []},
	{
		"spec": tls, "facts": {"secrets": {"tls": harness.secret(["tls.crt"])}},
		"at": ["spec.tls.secretName"], "says": `Secret "cert" has no key "tls.key"`,
	},
	{
		"spec": {"objectStorage": {"oss": {"secretName": "keys"}}},
		"facts": {"secrets": {"oss": harness.secret(["access-key-id", "secret-access-key"])}},
		"at": ["spec.objectStorage.oss.secretName"], "says": "access-key-secret",
	},
	{
		"spec": sasl({"secretRef": login}),
		"facts": {"secrets": {"kafka": {"exists": true, "keys": ["user", "pass"], "empty_keys": ["pass"]}}},
		"at": ["spec.wal.kafka.sasl.secretRef"], "says": `empty key "pass"`,
	},
]
