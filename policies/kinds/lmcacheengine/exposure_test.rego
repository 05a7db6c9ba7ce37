package lmcacheengine_test

import data.lib.examples as harness

at_login := ["spec.l2Backend.resp.authSecretRef"]

with_login(more) := object.union(login, more)

scraped_login(more) := object.union_n([login, monitor({}), more])

key_from(source) := {"env": [{"name": "LMCACHE_API_KEY", "valueFrom": {"secretKeyRef": source}}]}

api_secret := {"name": "api", "key": "key"}

at_login_and_key := ["spec.l2Backend.resp.authSecretRef", "spec.env[0].valueFrom.secretKeyRef"]

mounted_secret(source) := {"volumes": [object.union({"name": "a"}, source)], "volumeMounts": [{"name": "a", "mountPath": "/a"}]}

scripted := extra(["--http-host=::", "--run-script-api-enabled"])

examples["secret-exposed"] := [
	{"spec": login, "at": []},
	{"spec": monitor({}), "at": []},
	{"spec": scraped_login({}), "at": at_login, "says": "do without spec.prometheus.serviceMonitor.enabled"},
	{"spec": scraped_login({}), "metadata": accepted, "at": []},
	{"spec": scraped_login(extra(["--http-host=127.0.0.1"])), "at": []},
	{"spec": with_login(annotated), "at": at_login},
	{"spec": with_login({"coordinator": {}}), "at": at_login},
	{"spec": with_login(extra(["--http-ho", "$(POD_IP)"])), "at": at_login, "says": "spec.extraArgs[1]"},
	{"spec": with_login({"hostNetwork": true}), "at": at_login, "says": "a node's network"},
	{"spec": tagged("v0.5.5", login), "at": at_login, "says": "add --http-host=127.0.0.1"},
	{"spec": tagged("v0.5.5", with_login(extra(["--http-host=localhost"]))), "at": []},
	{"spec": with_login({"image": {"repository": "example.com/a", "tag": "v0.5.5"}}), "at": at_login, "severity": "warning"},
	{"spec": scraped_login(key_from(api_secret)), "at": []},
	{"spec": tagged("v0.5.6", scraped_login(key_from(api_secret))), "at": at_login_and_key, "says": "v0.5.7 or later"},
	{"spec": scraped_login(key_from(object.union(api_secret, {"optional": true}))), "at": at_login_and_key},
	{
		"spec": scraped_login(key_from(api_secret)), "at": at_login_and_key,
		"facts": {"secrets": {"named//api": {"exists": true, "keys": ["key"], "empty_keys": ["key"]}}},
	},
	{"spec": scraped_login({"env": [{"name": "LMCACHE_API_KEY", "value": "a"}, {"name": "LMCACHE_API_KEY"}]}), "at": at_login},
	{"spec": object.union(monitor({}), from_secret), "at": ["spec.env[0].valueFrom.secretKeyRef"]},
	{"spec": object.union(monitor({}), variable("LMCACHE_RESP_PASSWORD", "a")), "at": ["spec.env[0].value"]},
	{"spec": object.union(monitor({}), mounted_secret({"secret": {}})), "at": []},
	{"spec": object.union(scripted, mounted_secret({"secret": {}})), "at": ["spec.volumes[0]"]},
	{"spec": object.union(scripted, mounted_secret({"projected": {"sources": [{"secret": {}}]}})), "at": ["spec.volumes[0]"]},
	{"spec": object.union(scripted, mounted_secret({"emptyDir": {}})), "at": []},
	{"spec": object.union(scripted, raw({"password": "a"})), "at": ["spec.l2Backend.raw.config"]},
	{"spec": tagged("v0.5.5", aesgcm({"name": "a"})), "at": ["spec.l2Backend.serde.aesgcm.masterKeySecretRef"]},
]

test_the_original_operator_opens_no_port_for_a_monitor if {
	request := object.union(harness.request(base, {"spec": scraped_login({})}), {"parameters": {"guard_only": true}})
	findings_of("secret-exposed") == set() with input as request
}
