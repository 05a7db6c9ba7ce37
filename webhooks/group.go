package webhooks

import (
	"context"
	"fmt"

	"k8s.io/apimachinery/pkg/runtime/schema"
)

type groupKey struct{}

// OnlyGroup limits a call to the kinds of one API group, unless that is "". Whoever learns the path of one
// kind's webhook can then not use it to ask about another's.
func OnlyGroup(ctx context.Context, group string) context.Context {
	return context.WithValue(ctx, groupKey{}, group)
}

func checkGroup(ctx context.Context, kind schema.GroupVersionKind) error {
	group, _ := ctx.Value(groupKey{}).(string)
	if group != "" && group != kind.Group {
		return fmt.Errorf("this webhook is only for the group %s", group)
	}
	return nil
}
