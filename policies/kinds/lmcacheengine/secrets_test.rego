package lmcacheengine_test

import data.lib.examples as harness

login := resp({"authSecretRef": {"name": "login"}})

borrowed := resp({"authSecretRef": {"name": "login", "namespace": "other"}})

access(allowed) := {"access": {"auth": {"allowed": allowed}}}

absent_login := {"secrets": {"auth": {"exists": false}}}

test_a_foreign_secret_is_read_only_once_access_is_allowed if {
	needs({"spec": borrowed}).access.auth.namespace == "other"
	needs({"spec": borrowed}).secrets == {}
	needs({"spec": borrowed, "facts": access(false)}).secrets == {}
	needs({"spec": borrowed, "facts": access(true)}).secrets.auth.namespace == "other"
}

test_the_own_namespace_needs_no_access_check if {
	own := needs({"spec": resp({"authSecretRef": {"name": "login", "namespace": "team"}})})
	own.secrets.auth.name == "login"
	not own.access.auth
}

examples["secret-forbidden"] := [
	{"spec": borrowed, "at": []},
	{"spec": borrowed, "facts": access(true), "at": []},
	{"spec": borrowed, "facts": access(false), "at": ["spec.l2Backend.resp.authSecretRef.namespace"]},
]

examples["secret-missing"] := [
	{"spec": borrowed, "facts": object.union(access(false), absent_login), "at": []},
	{"spec": borrowed, "facts": object.union(access(true), absent_login), "at": ["spec.l2Backend.resp.authSecretRef"]},
	{"spec": login, "facts": absent_login, "at": ["spec.l2Backend.resp.authSecretRef"]},
]

examples["secret-key"] := [
	{"spec": login, "facts": {"secrets": {"auth": harness.secret(["password"])}}, "at": []},
	{"spec": login, "facts": {"secrets": {"auth": harness.secret(["username"])}}, "at": ["spec.l2Backend.resp.authSecretRef"]},
	{
		"spec": aesgcm({"name": "key"}), "facts": {"secrets": {"master": harness.secret(["key"])}},
		"at": ["spec.l2Backend.serde.aesgcm.masterKeySecretRef"],
	},
]

examples["secret-is-copy"] := [
	{"spec": resp({"authSecretRef": {"name": "cache-resp-auth", "namespace": "other"}}), "at": []},
	{"spec": resp({"authSecretRef": {"name": "cache-resp-auth"}}), "at": ["spec.l2Backend.resp.authSecretRef.name"]},
]
