# METADATA
# description: What has the API server call a Service, which is a webhook configuration or an APIService.
package lib.callers

_kinds := {
	"ValidatingWebhookConfiguration": _configurations, "MutatingWebhookConfiguration": _configurations,
	"APIService": {"apiVersion": "apiregistration.k8s.io/v1", "at": "spec.service", "fields": []},
}

_configurations := {
	"apiVersion": "admissionregistration.k8s.io/v1", "at": "webhooks[*].clientConfig.service",
	"fields": ["webhooks[*].failurePolicy", "webhooks[*].rules[*].resources"],
}

# METADATA
# description: Entries for needs.objects that find what calls some Service of a namespace.
needs(namespace) := {id: object.union(need, {"value": namespace}) | some id, need in _lists}

_lists[concat("/", ["callers", kind])] := {
	"apiVersion": shape.apiVersion, "kind": kind, "value_at": concat(".", [shape.at, "namespace"]), "quiet": true,
	"fields": array.flatten([shape.fields, _owner_fields, [concat(".", [shape.at, field]) | some field in ["name", "port"]]]),
} if {
	some kind, shape in _kinds
}

_owner_fields := ["metadata.labels", "metadata.ownerReferences", `metadata.annotations["meta.helm.sh/release-name"]`]

# METADATA
# description: The calls into a namespace, of the objects that were found.
into(namespace) := {call |
	some kind, _ in _kinds
	some item in input.facts.objects[concat("/", ["callers", kind])].items
	some call in calls(kind, item)
	call.namespace == namespace
}

# METADATA
# description: >-
#   The calls of one object. Each has the "namespace", "name" and "port" of the Service, their "path", the caller's "kind"
#   and "metadata", and "closed" if requests fail with the call.
calls(kind, item) := {_call(kind, item, ["spec", "service"], item.spec.service, true) | kind == "APIService"} | {call |
	some i, webhook in item.webhooks
	webhook.rules[0]
	closed := object.get(webhook, "failurePolicy", "Fail") == "Fail"
	call := _call(kind, item, ["webhooks", i, "clientConfig", "service"], webhook.clientConfig.service, closed)
}

_call(kind, item, path, service, closed) := {
	"kind": kind, "metadata": item.metadata, "path": path, "closed": closed,
	"namespace": service.namespace, "name": service.name, "port": object.get(service, "port", 443),
}
