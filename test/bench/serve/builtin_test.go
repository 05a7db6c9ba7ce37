package serve_test

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	admissionv1 "k8s.io/api/admission/v1"
	authenticationv1 "k8s.io/api/authentication/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"upfront.dev/upfront/cmd/upfront/builtin"
	"upfront.dev/upfront/test/cluster"
	"upfront.dev/upfront/test/e2e"
)

const latencyRound = 200 * time.Millisecond

// review is what the API server would send. It is an update unless old is nil.
func review(s *e2e.Scope, object, old *unstructured.Unstructured) []byte {
	request := &admissionv1.AdmissionRequest{
		UID: unique, Kind: metav1.GroupVersionKind(object.GroupVersionKind()), Namespace: s.Namespace, Name: object.GetName(),
		Operation: admissionv1.Create, Object: runtime.RawExtension{Object: object},
		UserInfo: authenticationv1.UserInfo{Username: "admin", Groups: []string{"system:masters"}},
	}
	if old != nil {
		request.Operation, request.OldObject.Object = admissionv1.Update, old
	}
	body, err := json.Marshal(admissionv1.AdmissionReview{
		TypeMeta: metav1.TypeMeta{APIVersion: "admission.k8s.io/v1", Kind: "AdmissionReview"}, Request: request,
	})
	s.Expect(err).NotTo(HaveOccurred())
	return body
}

// releasedReplica starts the first release on a control plane of its own, which has the samples' prerequisites.
func releasedReplica(b *testing.B, args []string) *cluster.Replica {
	b.Helper()
	s := e2e.Start(b).In(b, packages)
	release, err := cluster.BuildRelease(b.Context(), cluster.FirstRelease)
	s.Expect(err).NotTo(HaveOccurred())
	s.Expect(s.InstallFrom(b.Context(), release.Tree, cluster.ConvergeAll...)).To(Succeed())
	replica, err := s.StartReplicaOf(b.Context(), release.Binary, args...)
	s.Expect(err).NotTo(HaveOccurred())
	for _, kind := range builtin.Kinds {
		sample(s, kind)
	}
	return replica
}

func BenchmarkBuiltinLatency(b *testing.B) {
	s := deployed(b)
	empty := emptyWebhook(s)
	// A replica in guard mode runs the same rules, and does not rehearse.
	args := []string{"--leader-elect=false", "--audit-interval=0"}
	for _, kind := range builtin.Kinds {
		args = append(args, "--mode="+kind.Name()+"=guard")
	}
	objects := make([]*unstructured.Unstructured, len(builtin.Kinds))
	for i, kind := range builtin.Kinds {
		objects[i] = sample(s, kind)
		objects[i].SetName(unique)
		s.Expect(s.Client.Create(b.Context(), objects[i], client.DryRunAll)).To(Succeed())
	}
	guard, err := s.StartReplica(b.Context(), args...)
	s.Expect(err).NotTo(HaveOccurred())
	released := releasedReplica(b, args)

	for _, object := range objects {
		group := object.GroupVersionKind().Group
		mutate, validate := s.WebhookPath("/mutate", group), s.WebhookPath("/validate", group)
		create := review(s, object, nil)
		judged := post("https://"+guard.WebhookAddress+validate, create, allowed)
		load(s, 1, 2*time.Second, judged)
		before := post("https://"+released.WebhookAddress+"/validate", create, allowed)
		load(s, 1, 2*time.Second, before)
		requests := s.Requests()
		results := race(s, 1, latencyRound, judged, post(empty, create, allowed), before)
		reads := 0
		for _, request := range requests() {
			if target := request.ObjectRef; target == nil ||
				(target.Resource != "leases" && target.Resource != "subjectaccessreviews") {
				reads++
			}
		}
		row("%-20s create:  %5.2f ms, %4.1fx the empty webhook, %3.1fx as fast as the release (%5.2f ms); "+
			"%d API calls besides access checks",
			object.GetKind(), results[0].p50, results[0].p50/results[1].p50, results[2].p50/results[0].p50, results[2].p50,
			reads)

		relabelled := object.DeepCopy()
		relabelled.SetLabels(map[string]string{"a": "b"})
		update, url := review(s, relabelled, object), "https://"+s.Upfront.WebhookAddress
		results = race(s, 1, latencyRound, post(url+mutate, update, allowed), post(url+validate, update, allowed),
			post(empty, update, allowed))
		row("%-20s relabel: %5.2f ms, %4.1fx the empty webhook", object.GetKind(),
			(results[0].p50+results[1].p50)/2, (results[0].p50+results[1].p50)/2/results[2].p50)
	}
}

const emptyConfiguration = `
apiVersion: admissionregistration.k8s.io/v1
kind: %sWebhookConfiguration
metadata: {name: empty}
webhooks:
  - name: empty.example.com
    admissionReviewVersions: [v1]
    sideEffects: None
    clientConfig: {url: %q, caBundle: %q}
    objectSelector: {matchLabels: {judge: empty}}
    rules: [{apiGroups: ["*"], apiVersions: ["*"], resources: ["*"], operations: [CREATE]}]
`

// BenchmarkCreateThroughTheAPIServer dry-runs, so that convergence does not compete for the cores.
func BenchmarkCreateThroughTheAPIServer(b *testing.B) {
	s := deployed(b)
	empty := emptyWebhook(s)
	for _, phase := range []string{"Mutating", "Validating"} {
		s.Apply(fmt.Sprintf(emptyConfiguration, phase, empty, base64.StdEncoding.EncodeToString(s.Config.CAData)))
		for i := range len(builtin.Kinds) + 1 {
			s.Run("patch", phase+"WebhookConfiguration/upfront", "--type=json", "-p", fmt.Sprintf(
				"[{op: add, path: /webhooks/%d/objectSelector/matchExpressions/-, value: {key: judge, operator: DoesNotExist}}]",
				i))
		}
	}
	for _, kind := range builtin.Kinds {
		object := sample(s, kind)
		creating := func(labels map[string]string) contender {
			return func(ctx context.Context) error {
				fresh := object.DeepCopy()
				fresh.SetName(fmt.Sprint("u", serial.Add(1)))
				fresh.SetLabels(labels)
				return s.Client.Create(ctx, fresh, client.DryRunAll)
			}
		}
		results := race(s, 1, latencyRound, creating(nil), creating(map[string]string{"judge": "empty"}))
		row("%-20s %5.1f ms, %4.1fx the same with two empty webhooks", kind.Name(), results[0].p50,
			results[0].p50/results[1].p50)
	}
}
