package pipeline

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	. "github.com/onsi/gomega"
	admissionv1 "k8s.io/api/admission/v1"
	authenticationv1 "k8s.io/api/authentication/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"upfront.dev/upfront/internal/finding"
	"upfront.dev/upfront/policies/contract"
	"upfront.dev/upfront/webhooks/facts"
)

// rights allows what it lists, each as "VERB RESOURCE NAMESPACE/NAME".
// It fails every check if it lists "nothing answers".
type rights struct {
	facts.Source

	allowed []string
	mu      sync.Mutex
	asked   []string
}

func (r *rights) Access(
	_ context.Context,
	_ authenticationv1.UserInfo,
	need contract.AccessNeed,
) (*contract.Access, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	right := fmt.Sprintf("%s %s %s/%s", need.Verb, need.Resource, need.Namespace, need.Name)
	r.asked = append(r.asked, right)
	if slices.Contains(r.allowed, "nothing answers") {
		return &contract.Access{Allowed: true}, errors.New("the check failed")
	}
	return &contract.Access{Allowed: slices.Contains(r.allowed, right)}, nil
}

func TestWhoSeesAPrivateHint(t *testing.T) {
	const account = "system:serviceaccount:"
	pods := []string{"create pods shop/"}
	for name, example := range map[string]struct {
		user, resource, mark string
		allowed              []string
		sees                 bool
	}{
		"nobody without rights":       {},
		"who may create pods":         {allowed: pods, sees: true},
		"nobody with pods elsewhere":  {allowed: []string{"create pods other/"}},
		"who may get every holder":    {allowed: []string{"get secrets shop/db", "get configmaps shop/app"}, sees: true},
		"nobody who may get only one": {allowed: []string{"get secrets shop/db"}},
		"a workload's author": {
			resource: "apps/deployments", allowed: []string{"create deployments shop/"}, sees: true,
		},
		"nobody who only scales it":       {resource: "apps/deployments"},
		"no author of another kind":       {resource: "example.com/things", allowed: []string{"create things shop/"}},
		"nobody if the check fails":       {allowed: []string{"nothing answers"}},
		"no controller of Kubernetes":     {user: account + "kube-system:replicaset-controller", allowed: pods},
		"no operator or GitOps tool":      {user: account + "flux-system:kustomize-controller", allowed: pods},
		"no such tool of another cluster": {user: "hub", allowed: pods, mark: "argocd.argoproj.io/tracking-id"},
	} {
		t.Run(name, func(t *testing.T) {
			group, resource, _ := strings.Cut(example.resource, "/")
			request := Request{
				Object: widget(t, "a: 1"), User: authenticationv1.UserInfo{Username: example.user},
				Call: &admissionv1.AdmissionRequest{Resource: metav1.GroupVersionResource{Group: group, Resource: resource}},
			}
			if example.mark != "" {
				request.Object.SetAnnotations(map[string]string{example.mark: "shop"})
			}
			findings := finding.List{{Hint: "plain", Private: &finding.Private{Hint: "private", Holders: []finding.Subject{
				{Kind: "Secret", Namespace: "shop", Name: "db"}, {Kind: "ConfigMap", Namespace: "shop", Name: "app"},
			}}}}
			admission := &Admission{Pipeline: Pipeline{Facts: &rights{allowed: example.allowed}}}
			admission.grantPrivateHints(t.Context(), request, findings)

			g := NewWithT(t)
			g.Expect(findings.ForRequester()[0].Hint == "private").To(Equal(example.sees))
			g.Expect(findings[0].String()).NotTo(ContainSubstring("private"))
		})
	}
}

func TestNoAccessIsCheckedWithoutAPrivateHint(t *testing.T) {
	source := &rights{}
	admission := &Admission{Pipeline: Pipeline{Facts: source}}
	admission.grantPrivateHints(t.Context(), Request{Object: widget(t, "a: 1")}, finding.List{{Hint: "plain"}})
	NewWithT(t).Expect(source.asked).To(BeEmpty())
}
