package pipeline

import (
	"context"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apiserver/pkg/authentication/serviceaccount"
	authuser "k8s.io/apiserver/pkg/authentication/user"

	"upfront.dev/upfront/internal/finding"
	"upfront.dev/upfront/internal/gitops"
	"upfront.dev/upfront/internal/parallel"
	"upfront.dev/upfront/policies/contract"
	"upfront.dev/upfront/webhooks/facts"
)

// grantTime bounds the access checks for private hints, which must not cost a request its verdict.
const grantTime = time.Second

// podMakers are the resources whose author can mount any Secret or ConfigMap of the namespace.
// A ServicePackage is not among them, since it makes only the workloads that its author could.
var podMakers = []schema.GroupResource{
	{Resource: "replicationcontrollers"},
	{Group: "apps", Resource: "daemonsets"},
	{Group: "apps", Resource: "deployments"},
	{Group: "apps", Resource: "replicasets"},
	{Group: "apps", Resource: "statefulsets"},
	{Group: "batch", Resource: "cronjobs"},
	{Group: "batch", Resource: "jobs"},
	{Group: "edge.ncr.com", Resource: "persistence"},
	{Group: "greptime.io", Resource: "greptimedbstandalones"},
	{Group: "lmcache.lmcache.ai", Resource: "lmcacheengines"},
}

// grantPrivateHints marks the private hints that the requester may see. It asks the API server only if there are some.
func (a *Admission) grantPrivateHints(ctx context.Context, request Request, findings finding.List) {
	var hints []*finding.Private
	for _, f := range findings {
		if f.Private != nil {
			hints = append(hints, f.Private)
		}
	}
	if len(hints) == 0 || request.repeatsReplies() {
		return
	}
	ctx, cancel := facts.WithPartOfTime(ctx, grantTime)
	defer cancel()
	source := facts.Memoize(a.Pipeline.Facts)
	granted, err := parallel.Map(ctx, hints, func(ctx context.Context, hint *finding.Private) (bool, error) {
		forbidden := func(holder finding.Subject) bool { return !request.mayKnow(ctx, source, holder) }
		return !slices.ContainsFunc(hint.Holders, forbidden), nil
	})
	if err != nil {
		// The findings keep their plain hints.
		return
	}
	for i, hint := range hints {
		hint.Granted = granted[i]
	}
}

// suggestNames tells of other objects only what the requester may get.
func (a *Admission) suggestNames(ctx context.Context, request Request, findings finding.List) {
	if len(findings) == 0 || request.repeatsReplies() {
		return
	}
	ctx, cancel := facts.WithPartOfTime(ctx, grantTime)
	defer cancel()
	mayGet := func(ctx context.Context, at facts.Location) bool {
		return request.may(ctx, a.Pipeline.Facts, contract.AccessNeed{
			Verb: "get", Group: at.Resource.Group, Resource: at.Resource.Resource, Namespace: at.Namespace, Name: at.Name,
		})
	}
	Suggester{a.Pipeline.Facts, request.Object.GetNamespace(), mayGet}.Suggest(ctx, findings)
}

// repeatsReplies reports whether the requester may be a controller or a GitOps tool, which on a remote cluster
// need not be a service account. Those put a refusal into Events and statuses, whose readers may have fewer rights.
func (r *Request) repeatsReplies() bool {
	user := r.User.Username
	return strings.HasPrefix(user, serviceaccount.ServiceAccountUsernamePrefix) ||
		user == authuser.KubeControllerManager || gitops.IsManaged(r.Object)
}

// mayKnow reports whether the requester can mount or get holder.
func (r *Request) mayKnow(ctx context.Context, source facts.Source, holder finding.Subject) bool {
	var ways []contract.AccessNeed
	if r.Call != nil {
		own := schema.GroupVersionResource(r.Call.Resource).GroupResource()
		if slices.Contains(podMakers, own) {
			ways = append(ways, contract.AccessNeed{Verb: "create", Group: own.Group, Resource: own.Resource})
		}
	}
	ways = append(ways,
		contract.AccessNeed{Verb: "create", Resource: "pods"},
		contract.AccessNeed{Verb: "get", Resource: strings.ToLower(holder.Kind) + "s", Name: holder.Name},
	)
	return slices.ContainsFunc(ways, func(way contract.AccessNeed) bool {
		way.Namespace = holder.Namespace
		return r.may(ctx, source, way)
	})
}

// may reports whether the requester has a right. A check that fails allows nothing.
func (r *Request) may(ctx context.Context, source facts.Source, right contract.AccessNeed) bool {
	access, err := source.Access(ctx, r.User, right)
	return err == nil && access != nil && access.Allowed
}
