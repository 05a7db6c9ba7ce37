package policysync

import (
	"context"
	"maps"

	"upfront.dev/upfront/webhooks/pipeline"
)

var auditVerbs = []string{"get", "list", "watch"}

// audit hands the auditor the guarded kinds that it may read. The others are unseen.
func (s *Syncer) audit(ctx context.Context, scope pipeline.Scope) error {
	if s.Auditor == nil {
		return nil
	}
	scope.Targets, scope.Unseen = maps.Clone(scope.Targets), maps.Clone(scope.Unseen)
	for kind, target := range scope.Targets {
		missing, err := s.grants.missing(ctx, target.Resource.GroupVersionResource, "", auditVerbs...)
		if err != nil {
			return err
		}
		if len(missing) > 0 {
			scope.Unseen[kind] = target.Guards
			delete(scope.Targets, kind)
		}
	}
	s.Auditor.Update(scope)
	return nil
}
