package inuse

import (
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/client-go/kubernetes/scheme"

	"upfront.dev/upfront/webhooks/pipeline"
)

// maxPending is how many objects of a namespace may await the index and still be judged, each in case it is a user.
const maxPending = 32

// anywhere is the namespace of the objects that may use a Secret or a ConfigMap of any.
const anywhere = ""

// mayReachOut reports whether an object may use something of another namespace.
// Kubernetes' own kinds cannot, but a Policy on them may read anything.
func mayReachOut(kind schema.GroupVersionKind, guards []*pipeline.Guard) bool {
	return !scheme.Scheme.Recognizes(kind) || slices.ContainsFunc(guards, func(g *pipeline.Guard) bool { return g.Origin != pipeline.Catalog })
}

// backlog holds, by namespace, when each object that is not indexed yet last changed.
type backlog map[string]map[reference]time.Time

func (b backlog) add(user reference, reachesOut bool) {
	namespaces := []string{user.name.Namespace}
	if reachesOut {
		namespaces = append(namespaces, anywhere)
	}
	for _, namespace := range namespaces {
		if b[namespace] == nil {
			b[namespace] = map[reference]time.Time{}
		}
		b[namespace][user] = time.Now()
	}
}

func (b backlog) remove(user reference) {
	for _, namespace := range []string{user.name.Namespace, anywhere} {
		delete(b[namespace], user)
		if len(b[namespace]) == 0 {
			delete(b, namespace)
		}
	}
}

func (b backlog) changedSince(user reference, moment time.Time) bool {
	return b[user.name.Namespace][user].After(moment)
}

// near returns the objects that may use something of a namespace: those that are few enough to be judged, and the rest.
func (b backlog) near(namespace string) (few, many sets.Set[reference]) {
	few, many = sets.New[reference](), sets.New[reference]()
	for _, pending := range []map[reference]time.Time{b[namespace], b[anywhere]} {
		into := few
		if len(pending) > maxPending {
			into = many
		}
		for user := range pending {
			into.Insert(user)
		}
	}
	return few, many
}
