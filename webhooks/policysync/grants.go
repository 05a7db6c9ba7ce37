package policysync

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	admissionv1 "k8s.io/api/admission/v1"
	authorizationv1 "k8s.io/api/authorization/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"upfront.dev/upfront/webhooks/guards"
)

func (s *Syncer) missingGrants(ctx context.Context, policy *guards.Policy, kinds served) ([]string, error) {
	var missing []string
	var errs []error
	check := func(kind schema.GroupVersionKind, namespace, purpose string, verbs ...string) {
		resource := kinds[kind].GroupResource()
		if !kinds[kind].Served() {
			return
		}
		denied, err := s.deniedVerbs(ctx, resource, namespace, verbs...)
		errs = append(errs, err)
		if len(denied) > 0 {
			missing = append(missing, fmt.Sprintf("%s %s for %s", strings.Join(denied, "/"), resource, purpose))
		}
	}
	for _, read := range policy.Reads {
		verb := "get"
		if read.Name == "" {
			verb = "list"
		}
		check(read.GroupVersionKind(), read.Namespace, "its facts", verb)
	}
	for _, guard := range policy.Guards {
		kind := guard.Match.Kind
		audited := s.Auditor != nil && guard.Match.Judges(admissionv1.Create)
		switch {
		case guard.Match.AdmissionOnly:
		case audited && kinds[kind].Scalable:
			check(kind, "", "its audit and for judging its scale", auditVerbs...)
		case audited:
			check(kind, "", "its audit", auditVerbs...)
		case kinds[kind].Scalable:
			check(kind, "", "judging its scale", "get")
		}
	}
	refused, err := s.stillRefused(ctx, policy.Object)
	if refused != "" {
		missing = append(missing, refused)
	}
	slices.Sort(missing)
	return slices.Compact(missing), errors.Join(append(errs, err)...)
}

// grantLife is how long a right is believed without asking again.
const grantLife = 5 * time.Minute

var auditVerbs = []string{"get", "list", "watch"}

// deniedVerbs returns those of verbs that upfront itself may not use on a resource.
func (s *Syncer) deniedVerbs(
	ctx context.Context, resource schema.GroupResource, namespace string, verbs ...string,
) (denied []string, _ error) {
	for _, verb := range verbs {
		question := authorizationv1.ResourceAttributes{
			Verb: verb, Group: resource.Group, Resource: resource.Resource, Namespace: namespace,
		}
		allowed, known := s.grants.Get(question)
		if !known {
			review := &authorizationv1.SelfSubjectAccessReview{}
			review.Spec.ResourceAttributes = new(question)
			if err := s.client.Create(ctx, review); err != nil {
				return nil, fmt.Errorf("asking whether upfront may %s %s: %w", verb, resource, err)
			}
			life := grantLife
			if !review.Status.Allowed {
				life = recheckMissing / 2
			}
			allowed = review.Status.Allowed
			s.grants.Set(question, allowed, life)
		}
		if !allowed.(bool) {
			denied = append(denied, verb)
		}
	}
	return denied, nil
}
