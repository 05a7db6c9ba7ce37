package declared_test

import data.declared as policy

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
		"in a release": {
			"object": marked(reads_secret, {"annotations": {"meta.helm.sh/release-name": "a"}}),
			"cluster": secret({"exists": false, "writer_kinds": ["SealedSecret"]}),
			"finds": absent("warning", " yet; apply it first, unless another"),
		},
		"a certificate's": {
			"object": mounting({"secret": {"secretName": "db-tls"}}, {}),
			"cluster": [named("Secret", "db-tls", {"exists": false, "writer_kinds": ["Certificate"]})],
			"finds": [`warning secret-missing spec.template.spec.volumes[0].secret: Secret "db-tls" does not exist yet`],
		},
		"no object's name": {
			"object": mounting({"secret": {"secretName": "My_Secret"}}, {}),
			"finds": [`error secret-missing spec.template.spec.volumes[0].secret: Secret "My_Secret" does not exist`],
		},
		"no certificate's": {
			"object": deployment(variable("secretKeyRef", {"key": "tls.key"})),
			"cluster": secret({"exists": false, "writer_kinds": ["Certificate"]}),
			"finds": absent("error", "; apply it first"),
		},
		"no key": {"object": reads_secret, "cluster": secret({}), "finds": lacking("error", "add it")},
		"key to come": {"object": reads_secret, "cluster": secret({"writers": ["It"]}), "finds": lacking("warning", "It may")},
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

test_only_a_release_that_is_being_applied_asks_for_the_kinds_of_writers[name] if {
	some name, [metadata, stored, asks] in {
		"none": [{}, false, false],
		"Helm": [{"annotations": {"meta.helm.sh/release-name": "a"}}, false, true],
		"helm template": [{"labels": {"app.kubernetes.io/managed-by": "Helm"}}, false, true],
		"hook": [{"annotations": {"helm.sh/hook": "pre-install"}}, false, true],
		"Flux": [{"labels": {"kustomize.toolkit.fluxcd.io/name": "a"}}, false, true],
		"Argo CD": [{"annotations": {"argocd.argoproj.io/tracking-id": "a:apps/Deployment:b/c"}}, false, true],
		"audit": [{"annotations": {"meta.helm.sh/release-name": "a"}}, true, false],
	}
	submitted := marked(reads_secret, object.union(metadata, {"namespace": "shop"}))
	request := {"object": submitted, "stored": stored, "parameters": pod_parameters}
	policy.needs.secrets["named//db"].writer_kinds == asks with input as request
}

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
