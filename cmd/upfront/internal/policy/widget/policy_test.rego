package widget_test

import data.lib.examples
import data.widget

# The IDs of the rules that refuse a spec, given the facts that upfront would gather.
refusals(spec, facts) := {id |
	request := {"object": {"spec": spec}, "facts": facts, "parameters": {"maxWorkers": 4}}
	some id, findings in widget.deny with input as request
	count(findings) > 0
}

config(fact) := refusals({"config": "..."}, {"documents": {"config": fact}})

login(fact) := refusals({"secretName": "login"}, {"secrets": {"login": fact}})

test_replicas_default_to_one if {"path": ["spec", "replicas"], "value": 1} in widget.defaults

test_the_config_is_parsed if {
	widget.needs.documents.config.format == "toml" with input as {"object": {"spec": {"config": "a = 1"}}}
}

test_the_config_must_parse if config({"error": {"message": "no value", "line": 1, "column": 4}}) == {"toml-syntax"}

test_workers_are_limited if {
	config({"value": {"server": {"workers": 4}}}) == set()
	config({"value": {"server": {"workers": 5}}}) == {"workers"}
}

test_the_secret_needs_both_keys if {
	login(examples.secret(["username", "password"])) == set()
	login(examples.secret(["username"])) == {"secret-key"}
	login({"exists": false}) == {"secret-missing"}
}
