package inuse

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"upfront.dev/upfront/internal/finding"
	"upfront.dev/upfront/internal/parallel"
	"upfront.dev/upfront/policies/contract"
	"upfront.dev/upfront/webhooks/facts"
	"upfront.dev/upfront/webhooks/pipeline"
)

// Users are judged a batch at a time, until enough would break to tell the story, or the time is nearly up.
const (
	batchSize   = 32
	enough      = 100
	judgingTime = 1500 * time.Millisecond
)

// change is what a request does to a Secret or a ConfigMap. The objects have no values, and after is nil on a deletion.
type change struct {
	reference

	before, after *unstructured.Unstructured
}

func newChange(before, after *unstructured.Unstructured) change {
	return change{reference{before.GroupVersionKind(), cache.MetaObjectToName(before)}, before, after}
}

// breakage is a new finding of one user, as policies/upfront/inuse gets it.
type breakage struct {
	Kind string `json:"kind"`
	// Group and Resource are for asking whether the requester may know of the user.
	Group    string         `json:"group"`
	Resource string         `json:"resource"`
	Metadata map[string]any `json:"metadata"`
	Field    string         `json:"field"`
	// Keys are those of the removed ones that the finding names.
	Keys    []string `json:"keys"`
	Refuses bool     `json:"refuses"`
}

// impact is what is known of a change. It is the parameters of policies/upfront/inuse.
type impact struct {
	// Breakages are what it would newly break.
	Breakages []breakage
	// Unchecked counts the objects that may use it, and that there was no time to judge.
	Unchecked int
	Gaps      []gap
}

// impactOf judges the users of a change. One that cannot be judged is a gap, and hides no other.
func (x *Index) impactOf(ctx context.Context, c change) (impact, error) {
	type outcome struct {
		found []breakage
		err   error
	}
	result := impact{Gaps: x.awaitWatches(ctx, c.name.Namespace)}
	start := time.Now()
	users, unindexed := x.usersOf(c.reference)
	slices.SortFunc(users, func(a, b reference) int { return cmp.Compare(a.name.String(), b.name.String()) })
	for len(users) > 0 && time.Since(start) < judgingTime && len(result.Breakages) < enough {
		batch := users[:min(len(users), batchSize)]
		outcomes, err := parallel.Map(ctx, batch, func(ctx context.Context, user reference) (o outcome, _ error) {
			o.found, o.err = x.judge(ctx, user, c, start)
			return o, nil
		})
		if err != nil {
			return impact{}, err
		}
		for i, o := range outcomes {
			result.Breakages = append(result.Breakages, o.found...)
			if user := batch[i]; o.err != nil {
				// The error may name what the requester must not know of.
				log.FromContext(ctx).Info("Cannot judge a user", "kind", user.kind.Kind, "user", user.name.String(), "cause", o.err.Error())
				result.Gaps = append(result.Gaps, gapOfUser(user, o.err))
			}
		}
		users = users[len(batch):]
	}
	result.Unchecked = unindexed + len(users)
	return result, nil
}

// judge judges a user with the change in place of the stored fact, and keeps the findings that it lacks without.
func (x *Index) judge(ctx context.Context, user reference, c change, asked time.Time) (found []breakage, err error) {
	object, guards, err := x.read(ctx, user)
	if err != nil {
		return nil, err
	}
	x.mu.Lock()
	scope := x.scope
	x.mu.Unlock()
	for _, guard := range guards {
		access := &assumedAccess{Source: x.Facts(user.kind.GroupKind(), asked)}
		source := facts.Memoize(access)
		request := scope.Request(guard.ForStored())
		request.Object = object
		judgeWith := func(version *unstructured.Unstructured) (finding.List, error) {
			return (&pipeline.Pipeline{Facts: overlay{source, c.reference, version}}).Judge(ctx, request)
		}
		var before finding.List
		after, err := judgeWith(c.after)
		if err == nil && len(after) > 0 {
			before, err = judgeWith(c.before)
		}
		if err != nil {
			return found, fmt.Errorf("judging by %s: %w", guard.Name, err)
		}
		for _, f := range after {
			if !slices.ContainsFunc(before, func(old finding.Finding) bool { return sameFault(old, f) }) {
				metadata, _ := object.Object["metadata"].(map[string]any)
				found = append(found, breakage{
					Kind: user.kind.Kind, Group: user.kind.Group, Resource: scope.Targets[user.kind].Resource.Resource,
					Metadata: metadata, Field: f.Path.String(), Keys: c.keysIn(f.Message),
					Refuses: f.Severity == finding.Error && x.mayHoldUp(c.name.Namespace, object, guard, access),
				})
			}
		}
	}
	return found, nil
}

// sameFault ignores the hint, which may suggest one of the removed keys.
func sameFault(a, b finding.Finding) bool {
	return a.Rule == b.Rule && slices.Equal(a.Path, b.Path) && a.Message == b.Message
}

func keysOf(object *unstructured.Unstructured, field string) sets.Set[string] {
	values, _ := object.Object[field].(map[string]any)
	return sets.KeySet(values)
}

func (c change) keysIn(message string) (named []string) {
	if named = []string{}; c.after == nil {
		return named
	}
	// A key may have its object's name.
	message = strings.Replace(message, c.kind.Kind+" "+strconv.Quote(c.name.Name), "", 1)
	for _, field := range []string{"data", "binaryData"} {
		for _, key := range sets.List(keysOf(c.before, field).Difference(keysOf(c.after, field))) {
			if strings.Contains(message, strconv.Quote(key)) {
				named = append(named, key)
			}
		}
	}
	return named
}

// overlay is a source of facts in which one Secret or ConfigMap is object, or is absent if that is nil.
type overlay struct {
	facts.Source

	replaced reference
	object   *unstructured.Unstructured
}

func (o overlay) Secret(ctx context.Context, need contract.SecretNeed) (*contract.Secret, error) {
	if o.replaced != (reference{contract.SecretKind, cache.NewObjectName(need.Namespace, need.Name)}) {
		return o.Source.Secret(ctx, need)
	}
	if o.object == nil {
		return &contract.Secret{}, nil
	}
	secretType, _ := o.object.Object["type"].(string)
	secret := &corev1.Secret{Type: corev1.SecretType(secretType), Data: map[string][]byte{}}
	placeholders, _, err := unstructured.NestedStringMap(o.object.Object, "data")
	for key, placeholder := range placeholders {
		secret.Data[key] = []byte(placeholder)
	}
	return facts.Describe(secret), err
}

func (o overlay) Objects(ctx context.Context, need contract.ObjectsNeed) (unknown *contract.Objects, _ error) {
	switch {
	case need.Fields != nil:
		// Such a list is for warnings that have nothing to do with keys.
		return unknown, nil
	case o.replaced != reference{need.GroupVersionKind(), cache.NewObjectName(need.Namespace, need.Name)}:
		return o.Source.Objects(ctx, need)
	case o.object == nil:
		return &contract.Objects{Items: []map[string]any{}}, nil
	}
	return &contract.Objects{Items: []map[string]any{o.object.Object}}, nil
}
