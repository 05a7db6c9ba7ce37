package policysync

import (
	"cmp"
	"maps"
	"slices"

	admissionregistrationv1 "k8s.io/api/admissionregistration/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"

	"upfront.dev/upfront/webhooks/pipeline"
)

// notCleaningUp keeps a rule on deletions from wedging a namespace, or the dependents of an owner that has gone.
var notCleaningUp = admissionregistrationv1.MatchCondition{
	Name: "not-cleaning-up",
	Expression: `!(request.userInfo.username in [
	"system:kube-controller-manager", "system:serviceaccount:kube-system:generic-garbage-collector", ` +
		`"system:serviceaccount:kube-system:namespace-controller"
]) && !has(oldObject.metadata.deletionTimestamp)`,
}

// webhook is the chart's webhook, with its Service, CA and time-out, aimed at the entry's kinds.
func (e *entry) webhook(model admissionregistrationv1.ValidatingWebhook) admissionregistrationv1.ValidatingWebhook {
	webhook := *model.DeepCopy()
	webhook.Name = e.name
	webhook.ClientConfig.Service.Path = new(string(e.Path))
	webhook.NamespaceSelector, webhook.ObjectSelector = e.Namespaces, cmp.Or(e.Objects, webhook.ObjectSelector)
	webhook.FailurePolicy = new(admissionregistrationv1.Ignore)
	if e.Closed {
		webhook.FailurePolicy = new(admissionregistrationv1.Fail)
	}
	if e.Path == pipeline.WebhookCatalog {
		webhook.TimeoutSeconds, webhook.MatchConditions = new(int32(catalogTimeoutSeconds)), catalogConditions()
	} else if e.Deletes {
		webhook.MatchConditions = []admissionregistrationv1.MatchCondition{notCleaningUp}
	}
	if e.Condition != "" {
		patterns := admissionregistrationv1.MatchCondition{Name: "namespace-patterns", Expression: e.Condition}
		webhook.MatchConditions = append(webhook.MatchConditions, patterns)
	}
	webhook.Rules = nil
	byName := func(a, b schema.GroupVersionResource) int { return cmp.Compare(a.String(), b.String()) }
	for _, resource := range slices.SortedFunc(maps.Keys(e.rules), byName) {
		rule := admissionregistrationv1.RuleWithOperations{Rule: admissionregistrationv1.Rule{
			APIGroups: []string{resource.Group}, APIVersions: []string{resource.Version}, Resources: []string{resource.Resource},
		}}
		for _, operation := range sets.List(e.rules[resource]) {
			rule.Operations = append(rule.Operations, admissionregistrationv1.OperationType(operation))
		}
		webhook.Rules = append(webhook.Rules, rule)
	}
	return webhook
}

func asMutating(w admissionregistrationv1.ValidatingWebhook) admissionregistrationv1.MutatingWebhook {
	return admissionregistrationv1.MutatingWebhook{
		Name: w.Name, ClientConfig: w.ClientConfig, Rules: w.Rules, MatchPolicy: w.MatchPolicy,
		NamespaceSelector: w.NamespaceSelector, ObjectSelector: w.ObjectSelector, MatchConditions: w.MatchConditions,
		FailurePolicy: w.FailurePolicy, SideEffects: w.SideEffects, TimeoutSeconds: w.TimeoutSeconds,
		AdmissionReviewVersions: w.AdmissionReviewVersions,
		ReinvocationPolicy:      new(admissionregistrationv1.IfNeededReinvocationPolicy),
	}
}
