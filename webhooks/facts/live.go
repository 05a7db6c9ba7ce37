package facts

import (
	"context"

	authnv1 "k8s.io/api/authentication/v1"
	authzv1 "k8s.io/api/authorization/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"upfront.dev/upfront/internal/discovery"
	"upfront.dev/upfront/policies/contract"
)

// Live answers needs with reads from the API server.
type Live struct {
	// Client must not cache.
	Client client.Client
	// Discovery is a discovery client's own, which reaches any path. Objects are read through it,
	// since Client keeps the plural and the scope that a kind first had.
	Discovery rest.Interface
	// Self is upfront's own user name, which satisfies no access check. It is empty if Client is the user's own.
	Self string

	kinds *discovery.Cache
}

// NewLive returns a source that finds resources in kinds.
func NewLive(uncached client.Client, api rest.Interface, kinds *discovery.Cache, self string) *Live {
	return &Live{Client: uncached, Discovery: api, Self: self, kinds: kinds}
}

// isPrivileged reports whether it may read what the requester may not.
func (l *Live) isPrivileged() bool { return l.Self != "" }

// Secret implements Source.
func (l *Live) Secret(ctx context.Context, need contract.SecretNeed) (*contract.Secret, error) {
	if need.Name == "" || !discovery.Addressable(need.Namespace, need.Name) {
		return &contract.Secret{}, nil
	}
	var secret corev1.Secret
	if err := l.Client.Get(ctx, client.ObjectKey{Namespace: need.Namespace, Name: need.Name}, &secret); err != nil {
		return &contract.Secret{}, client.IgnoreNotFound(err)
	}
	fact := Describe(&secret)
	fact.Privileged = l.isPrivileged()
	return fact, nil
}

// Objects implements Source.
func (l *Live) Objects(ctx context.Context, need contract.ObjectsNeed) (*contract.Objects, error) {
	fact := &contract.Objects{Items: []map[string]any{}, Privileged: l.isPrivileged()}
	kind := need.GroupVersionKind()
	if kind.Version == "" || !discovery.Addressable(kind.Group, kind.Version, need.Namespace, need.Name) {
		return fact, nil
	}
	resource, err := resourceOf(ctx, l.kinds, need.KindNeed)
	if err == nil && !resource.Served() && !need.Reference {
		resource, err = l.kinds.Refresh(ctx, kind)
	}
	if !resource.Served() {
		return fact, err
	}
	err = l.Each(ctx, resource, need, func(item *unstructured.Unstructured) error {
		fact.Items = append(fact.Items, need.Project(item.Object))
		return nil
	})
	if apierrors.IsForbidden(err) {
		err = l.grantError(resource, need, err)
	}
	return fact, client.IgnoreNotFound(err)
}

// GrantError is a read that upfront may not make.
type GrantError struct {
	error

	Verb     string
	Resource schema.GroupResource
	// Namespace is "" for all, and for a cluster-scoped kind.
	Namespace string

	// privileged says that the account was upfront's own.
	privileged bool
}

func (e *GrantError) Unwrap() error { return e.error }

func (l *Live) grantError(resource discovery.Resource, need contract.ObjectsNeed, cause error) *GrantError {
	e := &GrantError{error: cause, Verb: "get", Resource: resource.GroupResource(), privileged: l.isPrivileged()}
	if need.Name == "" {
		e.Verb = "list"
	}
	e.Namespace = resource.Scope(need.Namespace)
	return e
}

func resourceOf(ctx context.Context, kinds *discovery.Cache, need contract.KindNeed) (discovery.Resource, error) {
	if need.Reference {
		return kinds.LookupAnyVersion(ctx, need.GroupVersionKind())
	}
	return kinds.Lookup(ctx, need.GroupVersionKind())
}

// pageSize keeps a long list from being in memory whole.
const pageSize = "500"

// Each calls visit for every object of a served resource that need asks for.
func (l *Live) Each(
	ctx context.Context, resource discovery.Resource, need contract.ObjectsNeed,
	visit func(*unstructured.Unstructured) error,
) error {
	for next := ""; ; {
		page, err := l.read(ctx, resource, need, next)
		if err != nil {
			return err
		}
		for i := range page.Items {
			if !need.ManagedFields {
				page.Items[i].SetManagedFields(nil)
			}
			if err := visit(&page.Items[i]); err != nil {
				return err
			}
		}
		next = page.GetContinue()
		if next == "" {
			return nil
		}
	}
}

func (l *Live) read(
	ctx context.Context, resource discovery.Resource, need contract.ObjectsNeed, next string,
) (*unstructured.UnstructuredList, error) {
	request := l.Discovery.Get().AbsPath(discovery.Path(resource.GroupVersion())).SetHeader("Accept", "application/json").
		NamespaceIfScoped(need.Namespace, resource.Namespaced).Resource(resource.Resource)
	if need.Name != "" {
		request.Name(need.Name)
	} else {
		query := map[string]string{"limit": pageSize, "continue": next, "labelSelector": need.ListSelector}
		if need.FromWatchCache && next == "" {
			query["resourceVersion"] = "0"
		}
		for name, value := range query {
			if value != "" {
				request.Param(name, value)
			}
		}
	}
	result := request.Do(ctx)
	// Unlike Raw's, this error has the server's own words.
	if err := result.Error(); err != nil {
		return nil, err
	}
	body, _ := result.Raw()
	list := &unstructured.UnstructuredList{}
	if need.Name == "" {
		return list, list.UnmarshalJSON(body)
	}
	list.Items = make([]unstructured.Unstructured, 1)
	return list, list.Items[0].UnmarshalJSON(body)
}

// Kind implements Source.
func (l *Live) Kind(ctx context.Context, need contract.KindNeed) (*contract.Kind, error) {
	resource, err := l.kinds.Refresh(ctx, need.GroupVersionKind())
	if err == nil && !resource.Served() && need.Reference {
		resource, err = resourceOf(ctx, l.kinds, need)
	}
	return kindOf(resource, err)
}

func kindOf(resource discovery.Resource, err error) (*contract.Kind, error) {
	return &contract.Kind{Served: resource.Served(), Namespaced: resource.Namespaced, Plural: resource.Resource}, err
}

// Access implements Source.
func (l *Live) Access(ctx context.Context, user authnv1.UserInfo, need contract.AccessNeed) (*contract.Access, error) {
	if user.Username == l.Self {
		return &contract.Access{}, nil
	}
	review := &authzv1.SubjectAccessReview{Spec: authzv1.SubjectAccessReviewSpec{
		User: user.Username, UID: user.UID, Groups: user.Groups, Extra: map[string]authzv1.ExtraValue{},
	}}
	for name, values := range user.Extra {
		review.Spec.Extra[name] = authzv1.ExtraValue(values)
	}
	review.Spec.ResourceAttributes, review.Spec.NonResourceAttributes = need.Attributes()
	if err := l.Client.Create(ctx, review); err != nil {
		return nil, err
	}
	return &contract.Access{Allowed: review.Status.Allowed}, nil
}
