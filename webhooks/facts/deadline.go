package facts

import (
	"context"
	"time"
)

// WithPartOfTime is for a read that a verdict can do without. It gets up to limit, and at most half of the time that is left.
func WithPartOfTime(ctx context.Context, limit time.Duration) (context.Context, context.CancelFunc) {
	if deadline, bounded := ctx.Deadline(); bounded {
		limit = min(limit, time.Until(deadline)/2)
	}
	return context.WithTimeout(ctx, limit)
}
