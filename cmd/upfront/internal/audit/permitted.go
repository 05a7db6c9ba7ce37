package audit

import (
	"context"
	"slices"
	"sync"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"upfront.dev/upfront/policies/contract"
	"upfront.dev/upfront/webhooks/facts"
)

// permitted takes a fact that the user may not read for an unknown one, so that a viewer's audit still finds the rest.
type permitted struct {
	facts.Source

	forbidden sync.Map
}

func (p *permitted) Secret(ctx context.Context, need contract.SecretNeed) (*contract.Secret, error) {
	fact, err := p.Source.Secret(ctx, need)
	return unlessForbidden(p, contract.SecretKind.Kind, fact, err)
}

func (p *permitted) Objects(ctx context.Context, need contract.ObjectsNeed) (*contract.Objects, error) {
	fact, err := p.Source.Objects(ctx, need)
	if need.ForWriters {
		return fact, err
	}
	return unlessForbidden(p, need.Kind, fact, err)
}

func unlessForbidden[F any](p *permitted, kind string, fact *F, err error) (unknown *F, _ error) {
	if !apierrors.IsForbidden(err) {
		return fact, err
	}
	p.forbidden.Store(kind, true)
	return unknown, nil
}

func (p *permitted) deniedKinds() (kinds []string) {
	for kind := range p.forbidden.Range {
		kinds = append(kinds, kind.(string))
	}
	slices.Sort(kinds)
	return kinds
}
