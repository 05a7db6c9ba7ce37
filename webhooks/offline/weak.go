package offline

import (
	"sync"
	"weak"
)

// weakly keeps a result until the collector runs. A second copy of every object would be half of a large run's memory.
// An error is kept for good, since it may have taken a whole timeout.
func weakly[T any](compute func() (*T, error)) func() (*T, error) {
	var mu sync.Mutex
	var kept weak.Pointer[T]
	var err error
	return func() (*T, error) {
		mu.Lock()
		defer mu.Unlock()
		value := kept.Value()
		if value == nil && err == nil {
			value, err = compute()
			kept = weak.Make(value)
		}
		return value, err
	}
}
