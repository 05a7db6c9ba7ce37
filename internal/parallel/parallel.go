// Package parallel runs work side by side.
package parallel

import (
	"context"
	"fmt"
	"runtime"
	"runtime/debug"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
	"k8s.io/client-go/util/workqueue"
)

// width keeps one request from flooding the API server.
const width = 16

type inTurnKey struct{}

// InTurn has Map work on the caller's goroutine. It suits work that never waits, where all processors are busy already.
func InTurn(ctx context.Context) context.Context { return context.WithValue(ctx, inTurnKey{}, true) }

// Map returns the results of work for each item, in order. It returns at the
// first error, and when ctx ends even if a call ignores that, as discovery does.
func Map[In, Out any](ctx context.Context, items []In, work func(context.Context, In) (Out, error)) ([]Out, error) {
	if len(items) == 0 {
		return nil, nil
	}
	results := make([]Out, len(items))
	if ctx.Value(inTurnKey{}) != nil || (len(items) == 1 && ctx.Done() == nil) {
		// There is nothing to run beside, and no end to wait for.
		var err error
		for i := 0; i < len(items) && err == nil; i++ {
			results[i], err = Recovered(func() (Out, error) { return work(ctx, items[i]) })
		}
		return results, err
	}
	group, groupCtx := errgroup.WithContext(ctx)
	var taken atomic.Int64
	// A worker starts the next as it begins. Where the processors are busy, it finishes before that
	// runs, and few stacks must grow. Where it waits, the others are soon at work.
	var start func(left int)
	start = func(left int) {
		group.Go(func() (err error) {
			if left > 1 && int(taken.Load()) < len(items)-1 {
				start(left - 1)
			}
			for i := int(taken.Add(1)) - 1; i < len(items) && err == nil; i = int(taken.Add(1)) - 1 {
				err = groupCtx.Err()
				if err == nil {
					results[i], err = Recovered(func() (Out, error) { return work(groupCtx, items[i]) })
				}
			}
			return err
		})
	}
	start(min(width, len(items)))
	done := make(chan error, 1)
	go func() { done <- group.Wait() }()
	select {
	case err := <-done:
		return results, err
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}

// Each calls work for 0 to count-1 on all processors. It suits computing, where Map suits waiting.
func Each(count int, work func(i int)) {
	var failure atomic.Pointer[string]
	workqueue.ParallelizeUntil(context.Background(), runtime.GOMAXPROCS(0), count, func(i int) {
		defer func() {
			if cause := recover(); cause != nil {
				failure.Store(new(fmt.Sprintf("%v\n%s", cause, debug.Stack())))
			}
		}()
		work(i)
	})
	// A worker's own panic would first let the caller go on with what is unfinished.
	if cause := failure.Load(); cause != nil {
		panic(*cause)
	}
}

// Recovered turns a panic of work into an error. A webhook's own recovery does not reach the goroutines that it starts.
func Recovered[Out any](work func() (Out, error)) (result Out, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v", cause)
		}
	}()
	return work()
}
