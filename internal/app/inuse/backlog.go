package inuse

import (
	"time"

	"k8s.io/apimachinery/pkg/util/sets"
)

// maxPending is how many objects of a namespace may await the index and still be judged, each in case it is a user.
const maxPending = 32

// anywhere is the namespace of the objects that may use a Secret or a ConfigMap of any.
const anywhere = ""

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
