package policysync

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	admissionregistrationv1 "k8s.io/api/admissionregistration/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"upfront.dev/upfront/internal/child"
	"upfront.dev/upfront/internal/contention"
	"upfront.dev/upfront/internal/webhookconfig"
	"upfront.dev/upfront/webhooks/guards"
	"upfront.dev/upfront/webhooks/pipeline"
	"upfront.dev/upfront/webhooks/secretpath"
)

// aksEnforcerDisabled tells AKS to leave a configuration's selectors alone. It follows the chart's
// configuration, whose other annotations are for Helm, cert-manager and GitOps tools.
const aksEnforcerDisabled = "admissions.enforcer/disabled"

// publish writes every webhook that the API server is to call into configurations of their own, which no
// installer knows: those of the policies, and a copy of each of the chart's. Only there can a path stay secret.
func (s *Syncer) publish(ctx context.Context, set *guards.Set, kinds served, signer secretpath.Signer) error {
	stored, err := s.readDeclared(ctx)
	if err != nil {
		return err
	}
	// The copies are as the chart has them: switched on.
	chart := declared{stored.validating.DeepCopy(), stored.mutating.DeepCopy()}
	secretpath.SetSuperseded(chart.validating, false)
	secretpath.SetSuperseded(chart.mutating, false)
	meta := s.publishedMeta(chart.validating)
	mutating := &admissionregistrationv1.MutatingWebhookConfiguration{ObjectMeta: meta}
	validating := &admissionregistrationv1.ValidatingWebhookConfiguration{ObjectMeta: meta}
	settings := s.Loader.Settings
	for _, e := range slices.Concat(entries(set, kinds, settings), catalogEntries(set, kinds, settings)) {
		webhook := e.webhook(chart.validating.Webhooks[0])
		if e.Path == pipeline.WebhookPolicyDefaults {
			mutating.Webhooks = append(mutating.Webhooks, asMutating(webhook))
		} else {
			validating.Webhooks = append(validating.Webhooks, webhook)
		}
	}

	// A webhook or its copy is on at every moment.
	if signer.Plain {
		if err := s.setSuperseded(ctx, stored, false); err != nil {
			return err
		}
	} else {
		validating.Webhooks = append(validating.Webhooks, chart.validating.Webhooks...)
		// The built-in defaults come before those of Policies.
		mutating.Webhooks = slices.Concat(chart.mutating.Webhooks, mutating.Webhooks)
	}
	signer.Sign(validating)
	signer.Sign(mutating)
	live := webhookconfig.Pair(meta.Name)
	err = errors.Join(s.apply(ctx, validating, live[0]), s.apply(ctx, mutating, live[1]))
	if err != nil || signer.Plain {
		return err
	}
	// A conflict comes of a stale cache, whose update brings another pass.
	if err := s.setSuperseded(ctx, stored, true); !apierrors.IsConflict(err) {
		return err
	}
	return nil
}

// publishedMeta makes the chart's configuration the owner, so that uninstalling removes the published ones.
func (s *Syncer) publishedMeta(chart *admissionregistrationv1.ValidatingWebhookConfiguration) metav1.ObjectMeta {
	meta := metav1.ObjectMeta{
		Name: s.Paths.Published,
		OwnerReferences: []metav1.OwnerReference{{
			APIVersion: admissionregistrationv1.SchemeGroupVersion.String(), Kind: "ValidatingWebhookConfiguration",
			Name: chart.Name, UID: chart.UID,
		}},
	}
	if value, set := chart.Annotations[aksEnforcerDisabled]; set {
		meta.Annotations = map[string]string{aksEnforcerDisabled: value}
	}
	return meta
}

// apply reads the stored configuration into live, and writes only if it differs. One without webhooks is deleted.
func (s *Syncer) apply(ctx context.Context, desired, live client.Object) error {
	kind, err := s.client.GroupVersionKindFor(desired)
	if err != nil {
		return err
	}
	if err := s.client.Get(ctx, client.ObjectKeyFromObject(desired), live); client.IgnoreNotFound(err) != nil {
		return err
	}
	if len(webhookconfig.Webhooks(desired)) == 0 {
		delete(s.published, kind.Kind)
		if !ownedAlike(live, desired) {
			return nil
		}
		return client.IgnoreNotFound(s.client.Delete(ctx, live, client.Preconditions{UID: new(live.GetUID())}))
	}
	manifest, err := child.Owner{}.Manifest(s.client.Scheme(), child.Child{Object: desired})
	if err == nil {
		err = child.Seal(s.Key, manifest)
	}
	if err != nil {
		return err
	}
	if child.Current(withoutNarrowed(manifest, desired, live), live) {
		return nil
	}
	return s.write(ctx, manifest)
}

// publication is the manifest that this replica has applied last.
type publication struct {
	digest, resourceVersion string
	repairs                 contention.Limiter
}

// write applies manifest. To apply the same one again is a repair, and those are limited.
func (s *Syncer) write(ctx context.Context, manifest *unstructured.Unstructured) error {
	kind, digest := manifest.GetKind(), manifest.GetAnnotations()[child.DigestAnnotation]
	if s.published[kind] == nil || s.published[kind].digest != digest {
		s.published[kind] = &publication{digest: digest}
	}
	last := s.published[kind]
	err := last.repairs.Write(digest, func() (bool, error) {
		configuration := client.ApplyConfigurationFromUnstructured(manifest)
		err := s.client.Apply(ctx, configuration, client.FieldOwner(child.FieldManager), client.ForceOwnership)
		// A stale cache brings a write that changes nothing.
		changed := manifest.GetResourceVersion() != last.resourceVersion
		last.resourceVersion = manifest.GetResourceVersion()
		return changed, err
	})
	if err != nil {
		return fmt.Errorf("writing %s %q: %w", kind, manifest.GetName(), err)
	}
	return nil
}

// ownedAlike reports whether live has the owner of desired, which is the proof that it is upfront's.
func ownedAlike(live, desired client.Object) bool {
	return slices.ContainsFunc(live.GetOwnerReferences(), func(owner metav1.OwnerReference) bool {
		return owner.UID == desired.GetOwnerReferences()[0].UID
	})
}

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

// withoutNarrowed leaves out of manifest the selectors that live has too, perhaps with more requirements. A platform
// may add those to keep webhooks off its own objects, as AKS does, and would add them again after every repair.
func withoutNarrowed(manifest *unstructured.Unstructured, desired, live client.Object) *unstructured.Unstructured {
	manifest = manifest.DeepCopy()
	items, _ := manifest.Object["webhooks"].([]any)
	stored := webhookconfig.Webhooks(live)
	for i, ours := range webhookconfig.Webhooks(desired) {
		j := slices.IndexFunc(stored, func(w webhookconfig.Webhook) bool { return w.Name == ours.Name })
		if j >= 0 && includes(stored[j].NamespaceSelector, ours.NamespaceSelector) {
			delete(items[i].(map[string]any), "namespaceSelector")
		}
		if j >= 0 && includes(stored[j].ObjectSelector, ours.ObjectSelector) {
			delete(items[i].(map[string]any), "objectSelector")
		}
	}
	return manifest
}

// includes reports whether a selector has all the requirements of another.
func includes(selector, other *metav1.LabelSelector) bool {
	if selector == nil || other == nil {
		return false
	}
	return !slices.ContainsFunc(termOf(other), func(wanted metav1.LabelSelectorRequirement) bool {
		return !slices.ContainsFunc(termOf(selector), func(r metav1.LabelSelectorRequirement) bool {
			return r.Key == wanted.Key && r.Operator == wanted.Operator && slices.Equal(r.Values, wanted.Values)
		})
	})
}
