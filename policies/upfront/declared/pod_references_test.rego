package declared_test

variable(source, fields) := app({"env": [{"name": "A", "valueFrom": {source: object.union({"name": "db", "key": "a"}, fields)}}]})

reads_secret := deployment(variable("secretKeyRef", {}))

mounting(volume, mount) := deployment(object.union(
	app({"volumeMounts": [object.union({"name": "v"}, mount)]}),
	{"volumes": [object.union({"name": "v"}, volume)]},
))

secret(fields) := [named("Secret", "db", fields)]

at_env := "spec.template.spec.containers[0].env[0].valueFrom"

absent(severity, rest) := [sprintf(`%s secret-missing %s.secretKeyRef: Secret "db" does not exist%s`, [severity, at_env, rest])]

lacking(severity, rest) := [sprintf(`%s secret-key %s.secretKeyRef: Secret "db" has no key "a"; %s`, [severity, at_env, rest])]

unread := {"writers": ["perhaps an unreadable Vault"], "unread_writers": ["Vault"]}

test_secrets if none_fails({name |
	some name, example in {
		"present": {"object": reads_secret, "cluster": secret({"data": {"a": ""}}), "finds": []},
		"absent": {"object": reads_secret, "finds": absent("error", "; apply it first")},
		"optional": {"object": deployment(variable("secretKeyRef", {"optional": true})), "finds": []},
		"dry-run": {"object": reads_secret, "input": {"dry_run": true}, "finds": absent("warning", "; this dry-run")},
		"awaited": {
			"object": marked(reads_secret, {"annotations": {"upfront.dev/await-secrets": "true"}}),
			"finds": absent("warning", " yet"),
		},
		"written": {
			"object": reads_secret, "cluster": secret({"exists": false, "writers": ["It"]}),
			"finds": absent("warning", " yet; It is about"),
		},
		"writers unread": {
			"object": reads_secret, "cluster": secret(object.union(unread, {"exists": false})),
			"finds": absent("warning", "; the Vault objects, which may write it, could not be read"),
		},
		"key, writers unread": {"object": reads_secret, "cluster": secret(unread), "finds": lacking("warning", "the Vault objects")},
		"no object's name": {
			"object": mounting({"secret": {"secretName": "My_Secret"}}, {}),
			"finds": [`error secret-missing spec.template.spec.volumes[0].secret: Secret "My_Secret" does not exist`],
		},
		"no key": {"object": reads_secret, "cluster": secret({}), "finds": lacking("error", "add it")},
		"key to come": {"object": reads_secret, "cluster": secret({"writers": ["It"]}), "finds": lacking("warning", "correct")},
		"key in a dry-run": {
			"object": reads_secret, "cluster": secret({}), "input": {"dry_run": true},
			"finds": lacking("warning", "this dry-run"),
		},
		"token": {
			"object": deployment(variable("secretKeyRef", {"key": "token"})),
			"cluster": secret({"type": "kubernetes.io/service-account-token"}), "finds": [],
		},
	}
	not met(example)
})

test_an_absent_secret_only_warns_while_a_release_is_being_applied if none_fails({name |
	helm := {"annotations": {"meta.helm.sh/release-name": "a"}}
	some name, [metadata, request, severity] in {
		"none": [{}, {}, "error"],
		"Helm": [helm, {}, "warning"],
		"helm template": [{"labels": {"app.kubernetes.io/managed-by": "Helm"}}, {}, "warning"],
		"hook": [{"annotations": {"helm.sh/hook": "pre-install"}}, {}, "warning"],
		"Flux": [{"labels": {"kustomize.toolkit.fluxcd.io/name": "a"}}, {}, "warning"],
		"Argo CD": [{"annotations": {"argocd.argoproj.io/tracking-id": "a:apps/Deployment:b/c"}}, {}, "warning"],
		"audit": [helm, {"stored": true}, "error"],
		"complete": [helm, {"complete": true}, "error"],
	}
	not met({"object": marked(reads_secret, metadata), "input": request, "finds": absent(severity, ";")})
})

sealed(keys) := secret({"exists": false, "writers": ["It"], "written_keys": keys})

unwritten(severity) := [sprintf(`%s secret-key %s.secretKeyRef: Secret "db", as It writes it, has no`, [severity, at_env])]

test_writers_with_known_keys if none_fails({name |
	expected := absent("warning", " yet; It is about")
	some name, [subject, keys, complete, finds] in {
		"the key": [reads_secret, ["a"], true, expected],
		"another key": [reads_secret, ["b"], true, array.concat(expected, unwritten("error"))],
		"another key, for now": [reads_secret, ["b"], false, array.concat(expected, unwritten("warning"))],
		"optional": [deployment(variable("secretKeyRef", {"optional": true})), ["b"], true, []],
		"subPath": [
			mounting({"secret": {"secretName": "db"}}, {"subPath": "a"}), ["b"], true,
			["warning secret-missing", "warning sub-path"],
		],
	}
	not met({"object": subject, "cluster": sealed(keys), "input": {"complete": complete}, "finds": finds})
})

test_a_stateful_set_writes_its_claims if none_fails({name |
	some name, [claim, spec, finds] in {
		"its last": ["data-db-1", {"replicas": 2}, []],
		"autoscaled": ["data-db-7", {}, []],
		"past its last": ["data-db-2", {"replicas": 2}, ["error claim-missing"]],
		"before its first": ["data-db-0", {"replicas": 2, "ordinals": {"start": 1}}, ["error claim-missing"]],
		"another's": ["data-web-0", {}, ["error claim-missing"]],
	}
	set := named("StatefulSet", "db", {"spec": object.union(spec, {"volumeClaimTemplates": [{"metadata": {"name": "data"}}]})})
	not met({"object": mounting({"persistentVolumeClaim": {"claimName": claim}}, {}), "cluster": [set], "finds": finds})
})

binary := [named("ConfigMap", "db", {"binaryData": {"a": ""}})]

test_volumes_and_config_maps if none_fails({name |
	some name, example in {
		"binary variable": {
			"object": deployment(variable("configMapKeyRef", {})), "cluster": binary,
			"finds": [sprintf(`error configmap-key %s.configMapKeyRef: ConfigMap "db" has the key "a" only in`, [at_env])],
		},
		"binary file": {
			"object": mounting({"configMap": {"name": "db", "items": [{"key": "a", "path": "x/y"}]}}, {"subPath": "x"}),
			"cluster": binary, "finds": [],
		},
		"envFrom": {
			"object": deployment(app({"envFrom": [{"configMapRef": {"name": "db"}}]})),
			"finds": ["error configmap-missing spec.template.spec.containers[0].envFrom[0].configMapRef"],
		},
		"projected": {
			"object": mounting({"projected": {"sources": [{"configMap": {"name": "kube-root-ca.crt"}}, {"secret": {"name": "db"}}]}}, {}),
			"finds": ["error secret-missing spec.template.spec.volumes[0].projected.sources[1].secret"],
		},
		"unmounted": {"object": mounting({"secret": {"secretName": "db"}}, {"name": "other"}), "finds": []},
		"optional volume": {"object": mounting({"secret": {"secretName": "db", "optional": true}}, {"subPath": "a"}), "finds": []},
		"optional item": {
			"object": mounting({"configMap": {"name": "db", "optional": true, "items": [{"key": "b", "path": "b"}]}}, {}),
			"cluster": binary, "finds": [],
		},
		"subPath": {
			"object": mounting({"configMap": {"name": "db"}}, {"subPath": "b"}), "cluster": binary,
			"finds": ["warning sub-path spec.template.spec.containers[0].volumeMounts[0].subPath"],
		},
		"subPath of a pod's certificate": {
			"object": mounting(
				{"projected": {"sources": [{"configMap": {"name": "db"}}, {"podCertificate": {"keyPath": "key.pem"}}]}},
				{"subPath": "key.pem"},
			),
			"cluster": binary, "finds": [],
		},
		"subPath of a token": {
			"object": mounting(
				{"projected": {"sources": [{"configMap": {"name": "db"}}, {"serviceAccountToken": {"path": "t"}}]}},
				{"subPath": "./t"},
			),
			"cluster": binary, "finds": [],
		},
	}
	not met(example)
})

pulling := deployment({"imagePullSecrets": [{"name": "db"}]})

test_pull_secrets if none_fails({name |
	warning := "warning pull-secret spec.template.spec.imagePullSecrets[0]: pull Secret \"db\" "
	some name, example in {
		"right": {"object": pulling, "cluster": secret({"type": "kubernetes.io/dockerconfigjson"}), "finds": []},
		"opaque": {"object": pulling, "cluster": secret({"type": "Opaque"}), "finds": [concat("", [warning, "has the type"])]},
		"absent": {"object": pulling, "finds": [concat("", [warning, "does not exist"])]},
		"to come": {"object": pulling, "cluster": secret({"exists": false, "writers": ["It"]}), "finds": []},
		"writers unread": {
			"object": pulling, "cluster": secret(object.union(unread, {"exists": false})),
			"finds": [concat("", [warning, "does not exist; the Vault objects"])],
		},
	}
	not met(example)
})
