package engine

import (
	"context"
	"fmt"

	"github.com/go-logr/logr"
	"github.com/open-policy-agent/opa/v1/topdown/print"
)

type printerKey struct{}

// WithPrinter returns a context under which print() goes to write, and not to the log at debug level. Several goroutines may call it.
func WithPrinter(ctx context.Context, write func(place, text string)) context.Context {
	return context.WithValue(ctx, printerKey{}, write)
}

// printHook takes the calls of print() in a Source that has Print set.
type printHook struct{}

func (printHook) Print(call print.Context, text string) error {
	place := fmt.Sprintf("%s:%d", call.Location.File, call.Location.Row)
	if write, found := call.Context.Value(printerKey{}).(func(place, text string)); found {
		write(place, text)
	} else {
		logr.FromContextOrDiscard(call.Context).V(1).Info("Rego printed", "at", place, "text", text)
	}
	return nil
}
