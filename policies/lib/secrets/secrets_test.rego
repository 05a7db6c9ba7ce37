package lib.secrets_test

import data.lib.examples
import data.lib.secrets

refs := {"login": {"path": ["spec", "login"], "name": "db", "keys": ["password"]}}

absent := {"object": {"metadata": {}}, "dry_run": false, "facts": {"secrets": {"login": {"exists": false}}}}

severities(findings) := [object.get(finding, "severity", "error") | some finding in findings]

test_a_missing_secret[situation] if {
	certificate := {"certificates/": {"items": [{"spec": {"secretName": "db"}}]}}
	another := {"certificates/": {"items": [{"spec": {"secretName": "other"}}]}}
	awaited := {"metadata": {"annotations": {"upfront.dev/await-secrets": "true"}}}
	some situation, [change, severity] in {
		"refuses": [{}, "error"],
		"warns on a dry-run": [{"dry_run": true}, "warning"],
		"warns when awaited": [{"object": awaited}, "warning"],
		"warns when a Certificate writes it": [{"facts": {"objects": certificate}}, "warning"],
		"warns when its writers are unread": [{"facts": {"secrets": {"login": {"unread_writers": ["Vault"]}}}}, "warning"],
		"refuses when a Certificate writes another": [{"facts": {"objects": another}}, "error"],
	}
	severities(secrets.missing(refs)) == [severity] with input as object.union(absent, change)
}

test_certificates_are_needed_only_for_a_missing_secret if {
	object.keys(secrets.certificates(refs)) == {"certificates/"} with input as absent
	secrets.certificates(refs) == {} with input.facts.secrets.login as examples.secret([])
}

test_an_unknown_secret_raises_nothing if {
secrets.missing(refs) | secrets.lacking_keys(refs) == set() with input as {"facts": {}}}

test_a_lacking_key_only_warns_on_a_dry_run if {
	request := {"dry_run": true, "facts": {"secrets": {"login": examples.secret([])}}}
	severities(secrets.lacking_keys(refs)) == ["warning"] with input as request
}

test_a_key_that_may_yet_be_written_only_warns if {
	secret := object.union(examples.secret([]), {"writers": [`Certificate "db"`]})
	severities(secrets.lacking_keys(refs)) == ["warning"] with input as {"facts": {"secrets": {"login": secret}}}
}

test_impossible_names_refuse_even_on_a_dry_run if {
	bad := {"login": {"path": ["spec"], "name": "", "keys": [""]}}
	secrets.wanted(bad) == {}
	severities(secrets.missing(bad) | secrets.lacking_keys(bad)) == ["error", "error"] with input as {"dry_run": true}
}
