// Package contention keeps upfront out of a hot loop with another controller that undoes its writes.
package contention

import (
	"errors"
	"sync"
	"time"

	"golang.org/x/time/rate"
	"k8s.io/utils/lru"
)

const (
	// Burst is how many times in a row an object is put right at once.
	Burst = 10
	// interval is the time between repairs after that.
	interval = 30 * time.Second
	// remembered bounds the memory. An object that is fought over is always among the recent ones.
	remembered = 1024
)

// ErrContended says that a write was put off.
var ErrContended = errors.New("another writer keeps undoing upfront's changes, so they are repeated only every " +
	interval.String() + "; `kubectl get --show-managed-fields -o yaml` names that writer")

// Limiter limits how often one desired state is written to one object. The zero value is ready.
type Limiter struct {
	once   sync.Once
	recent *lru.Cache
}

// Write calls write, or returns ErrContended. state names an object and what is
// wanted of it, so a new wish never waits. Only a write that changes something counts.
func (l *Limiter) Write(state string, write func() (changed bool, err error)) error {
	l.once.Do(func() { l.recent = lru.New(remembered) })
	stored, _ := l.recent.Get(state)
	limiter, known := stored.(*rate.Limiter)
	if !known {
		limiter = rate.NewLimiter(rate.Every(interval), Burst)
	}
	if limiter.Tokens() < 1 {
		return ErrContended
	}
	changed, err := write()
	if changed && err == nil {
		limiter.Allow()
		l.recent.Add(state, limiter)
	}
	return err
}
