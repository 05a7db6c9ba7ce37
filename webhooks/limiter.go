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

// run calls answer. For a large review it returns when ctx ends, even if
// answer is in a parser that cannot be stopped. That keeps its turn until it is done.
func (l limiter) run(
	ctx context.Context, review admission.Request, answer func() (admission.Response, error),
) (none admission.Response, _ error) {
	if !isLarge(review) {
		return parallel.Recovered(answer)
	}
	select {
	case l <- struct{}{}:
	case <-ctx.Done():
		return none, errTooManyLarge
	}
	var response admission.Response
	done := make(chan error, 1)
	go func() {
		defer func() { <-l }()
		var err error
		response, err = parallel.Recovered(answer)
		done <- err
	}()
	select {
	case err := <-done:
		return response, err
	case <-ctx.Done():
		return none, context.Cause(ctx)
	}
}
