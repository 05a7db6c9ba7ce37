package inuse_test

import data.inuse as policy
import data.lib.examples as harness

secret(metadata) := {"metadata": object.union({"name": "db", "namespace": "shop"}, metadata), "data": {"a": "-"}}

removal(own, users, more) := object.union(
	{
		"operation": "UPDATE",
		"object": object.remove(secret(own), ["data"]),
		"old_object": secret(own),
		"parameters": {"unchecked": 0, "breakages": [{
			"kind": "Deployment", "group": "apps", "resource": "deployments",
			"metadata": object.union({"name": "web", "namespace": "shop"}, users),
			"field": "spec.x", "keys": ["a"], "refuses": true,
		}]},
	},
	more,
)

helm(name) := {"annotations": {"meta.helm.sh/release-name": name}}

hook := {"annotations": {"helm.sh/hook": "pre-upgrade"}}

instance := {"labels": {"app.kubernetes.io/instance": "shop"}}

test_verdict[name] if {
	terminating := {"facts": {"objects": {"namespace": {"items": [{"metadata": {"deletionTimestamp": "now"}}]}}}}
	pod := {"name": "a", "namespace": "shop"}
	harmless := {"breakages": [{"kind": "Pod", "metadata": pod, "field": "spec", "keys": [], "refuses": false}]}
	some name, [request, finds] in {
		"a key": [removal({}, {}, {}), [`error in-use data.a: Deployment "web" reads it at spec.x; change that first`]],
		"the object": [removal({}, {}, {"operation": "DELETE"}), ["error in-use metadata.name"]],
		"only a warning": [removal({}, {}, {"parameters": harmless}), ["warning in-use data:"]],
		"one release": [removal(helm("a"), helm("a"), {}), ["warning in-use"]],
		"two releases": [removal(object.union(helm("a"), instance), object.union(helm("b"), instance), {}), ["warning in-use"]],
		"only its own release": [removal(helm("a"), {}, {}), ["error in-use"]],
		"only its user's release": [removal({}, helm("a"), {}), ["error in-use"]],
		"a renamed key": [removal({}, {}, {"object": {"data": {"b": "-"}}}), ["warning in-use data.a"]],
		"a filled key": [removal({}, {}, {"object": {"data": {"b": "-"}}, "old_object": {"data": {"b": ""}}}), ["warning in-use"]],
		"a kept key": [removal({}, {}, {"object": {"data": {"b": "-"}}, "old_object": {"data": {"b": "-"}}}), ["error in-use"]],
		"one instance": [removal(instance, instance, {}), ["warning in-use"]],
		"a hook": [removal(hook, {}, {}), ["warning in-use"]],
		"used by a hook": [removal(helm("a"), hook, {}), ["warning in-use"]],
		"ignored": [removal({"annotations": {"upfront.dev/in-use": "ignore"}}, {}, {}), []],
		"controlled": [removal({"ownerReferences": [{"controller": true}]}, {}, {}), []],
		"collected": [removal({}, {}, {"user": {"username": "system:serviceaccount:kube-system:generic-garbage-collector"}}), []],
		"terminating": [removal({}, {}, terminating), []],
		"behind": [removal({}, {}, {"parameters": {"unchecked": 3, "breakages": []}}), ["warning not-checked"]],
	}
	harness.start_with(harness.lines({"deny": policy.deny, "warn": policy.warn}), finds) with input as request
}

test_only_a_deletion_of_what_both_have_from_files_warns[name] if {
	some name, [operation, own, users, finds] in {
		"both": ["DELETE", true, true, "warning in-use"],
		"only its own": ["DELETE", true, false, "error in-use"],
		"only its user's": ["DELETE", false, true, "error in-use"],
		"a key": ["UPDATE", true, true, "error in-use"],
	}
	request := json.patch(removal({}, {}, {"operation": operation}), [
		{"op": "add", "path": "/parameters/from_files", "value": own},
		{"op": "add", "path": "/parameters/breakages/0/from_files", "value": users},
	])
	harness.start_with(harness.lines({"deny": policy.deny}), [finds]) with input as request
}

test_a_user_outside_is_named_only_to_who_may_get_it[name] if {
	refusal := "error in-use data.a: an object outside this namespace reads it; change that first"
	named := `warning in-use data.a: Deployment "web" in namespace "b" reads it at spec.x`
	some name, [namespace, access, says] in {
		"allowed": ["b", {"allowed": true}, [refusal, named]],
		"denied": ["b", {"allowed": false}, [refusal]],
		"unknown": ["b", {}, [refusal]],
		"cluster-scoped": ["", {"allowed": false}, [refusal]],
	}
	id := sprintf("apps/deployments/%s/web", [namespace])
	request := removal({}, {"namespace": namespace}, {"facts": {"access": {id: access}}})
	need := policy.needs.access[id] with input as request
	[need.verb, need.resource, need.namespace, need.name] == ["get", "deployments", namespace, "web"]
	lines := harness.lines({"deny": policy.deny, "warn": policy.warn}) with input as request
	harness.start_with(lines, says)
}

test_gaps_are_told_once_for_each_cause if {
	gaps := array.concat(
		[{"subject": subject, "cause": "starting"} | some subject in ["d", "c", "b", "a", "a"]],
		[{"subject": "gadgets.example.com", "cause": "forbidden"}],
	)
	request := removal({}, {}, {"parameters": {"breakages": [], "gaps": gaps}})
	{told.message | some told in policy.warn["not-checked"]} == {
		"not checked: whether a, b and 2 more kinds use it, since upfront has not listed them yet",
		"not checked: whether gadgets.example.com use it, since upfront may not read them",
	} with input as request
}
