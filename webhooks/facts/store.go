package facts

import (
	"context"
	"sync"
	"time"

	"k8s.io/utils/clock"
	"k8s.io/utils/lru"

	"upfront.dev/upfront/policies/contract"
)

const (
	maxCachedFacts = 2048
	// maxStoredValues keeps the store within tens of megabytes.
	maxStoredValues = 200_000
	// A fact of more than largeFact values is dropped once nobody has used it for largeFactLife.
	largeFact     = 400
	largeFactLife = time.Minute
	// readTimeout ends a read that its first caller has stopped waiting for.
	readTimeout = 30 * time.Second
)

// store keeps the latest read of each need for objects, and lets those who ask together share one read.
type store struct {
	source Source
	clock  clock.WithDelayedExecution

	mu      sync.Mutex
	reads   *lru.Cache
	values  int
	running map[objectsKey]*objectsRead
}

// objectsRead is one answer of the API server. Its results are set once done is closed.
type objectsRead struct {
	started time.Time
	done    chan struct{}

	fact     *contract.Objects
	err      error
	versions fingerprint
	values   int
	expiry   clock.Timer
}

func newStore(source Source, clock clock.WithDelayedExecution) *store {
	s := &store{source: source, clock: clock, running: map[objectsKey]*objectsRead{}}
	s.reads = lru.NewWithEvictionFunc(maxCachedFacts, func(_ lru.Key, value any) {
		read := value.(*objectsRead)
		s.values -= read.values
		if read.expiry != nil {
			read.expiry.Stop()
		}
	})
	return s
}

// latest returns the last read that succeeded, or nil.
func (s *store) latest(key objectsKey) *objectsRead {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.use(key)
}

func (s *store) use(key objectsKey) *objectsRead {
	value, _ := s.reads.Get(key)
	read, _ := value.(*objectsRead)
	if read != nil && read.expiry != nil {
		read.expiry.Reset(largeFactLife)
	}
	return read
}

// since returns the objects from a read that started at notBefore or later. One read of
// a list runs at a time, so any number of callers cost the API server two.
func (s *store) since(ctx context.Context, need contract.ObjectsNeed, notBefore time.Time) (*contract.Objects, error) {
	for {
		read := s.join(ctx, need, notBefore)
		select {
		case <-read.done:
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		}
		if !read.started.Before(notBefore) {
			return read.fact, read.err
		}
	}
}

// join returns a read that is recent enough, or else the one to wait for.
func (s *store) join(ctx context.Context, need contract.ObjectsNeed, notBefore time.Time) *objectsRead {
	key := keyOf(need)
	s.mu.Lock()
	defer s.mu.Unlock()
	if read := s.use(key); read != nil && !read.started.Before(notBefore) {
		return read
	}
	if s.running[key] == nil {
		s.running[key] = &objectsRead{started: s.clock.Now(), done: make(chan struct{})}
		go s.run(context.WithoutCancel(ctx), need, s.running[key])
	}
	return s.running[key]
}

func (s *store) run(ctx context.Context, need contract.ObjectsNeed, read *objectsRead) {
	ctx, cancel := context.WithTimeout(ctx, readTimeout)
	defer cancel()
	defer close(read.done)
	read.fact, read.err = s.source.Objects(ctx, need)
	if read.err == nil {
		read.versions = fingerprintOf(read.fact)
		for _, item := range read.fact.Items {
			read.values += countValues(item)
		}
	}

	key := keyOf(need)
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.running, key)
	if read.err != nil {
		return
	}
	s.reads.Remove(key)
	// The newest stays whatever its size, or each object of an audit would read it again.
	s.values += read.values
	for s.values > maxStoredValues && s.reads.Len() > 0 {
		s.reads.RemoveOldest()
	}
	s.reads.Add(key, read)
	if read.values > largeFact {
		read.expiry = s.clock.AfterFunc(largeFactLife, func() { go s.remove(key) })
	}
}

func (s *store) remove(key objectsKey) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.reads.Remove(key)
}

// countValues counts a long string as several.
func countValues(value any) int {
	total := 1
	switch node := value.(type) {
	case map[string]any:
		for _, item := range node {
			total += countValues(item)
		}
	case []any:
		for _, item := range node {
			total += countValues(item)
		}
	case string:
		total += len(node) / 64
	}
	return total
}
