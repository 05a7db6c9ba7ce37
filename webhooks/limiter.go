package webhooks

import (
	"bytes"
	"context"
	"errors"
	"runtime"

	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	"upfront.dev/upfront/internal/parallel"
)

// These are several times what a usual object has, with its managed fields.
// Commas stand for values, which cost more time than bytes do.
const (
	largeBytes  = 64 << 10
	largeCommas = 2_000
)

var errTooManyLarge = errors.New("too many large objects are waiting to be judged; try again")

func isLarge(review admission.Request) bool {
	large := func(object []byte) bool {
		return len(object) > largeBytes || bytes.Count(object, []byte(",")) > largeCommas
	}
	return large(review.Object.Raw) || large(review.OldObject.Raw)
}

// limiter makes large reviews take turns, so that they leave processors and memory to the small ones.
type limiter chan struct{}

func newLimiter() limiter { return make(limiter, max(runtime.GOMAXPROCS(0)/2, 1)) }

// run returns when ctx ends, even if answer is in a parser that cannot be stopped. That keeps its turn until it is done.
func (l limiter) run(ctx context.Context, review admission.Request, answer admission.HandlerFunc) admission.Response {
	select {
	case l <- struct{}{}:
	case <-ctx.Done():
		return noVerdict(ctx, review.Kind.Kind, review.Name, errTooManyLarge)
	}
	done := make(chan admission.Response, 1)
	go func() {
		defer func() { <-l }()
		done <- answerRecovered(ctx, review, answer)
	}()
	select {
	case response := <-done:
		return response
	case <-ctx.Done():
		return noVerdict(ctx, review.Kind.Kind, review.Name, context.Cause(ctx))
	}
}

func answerRecovered(ctx context.Context, review admission.Request, answer admission.HandlerFunc) admission.Response {
	response, err := parallel.Recovered(func() (admission.Response, error) { return answer(ctx, review), nil })
	if err != nil {
		return noVerdict(ctx, review.Kind.Kind, review.Name, err)
	}
	return response
}
