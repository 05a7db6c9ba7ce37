package audit

import (
	"context"
	"slices"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"

	"upfront.dev/upfront/internal/gitops"
	"upfront.dev/upfront/webhooks/stored"
)

const (
	// eventLife is how long the API server keeps an Event by default.
	eventLife = time.Hour
	// renewal is how often a fault that lasts comes due again, so that its Event is kept.
	renewal = eventLife / 3
	// maxEvents is for one policy and one object. The report has the rest.
	maxEvents = 10
)

// standing knows how long each fault has lasted, and which are due for an Event.
type standing struct {
	delay time.Duration
	// ready is signalled when due has grown.
	ready chan struct{}

	mu     sync.Mutex
	faults map[stored.Task][]*fault
	// due is taken from its end, so that a new fault does not wait behind all that a restart has found again.
	due []*fault
}

// fault is a finding that has been in every verdict on its object since it was first found.
type fault struct {
	notice

	next           time.Time
	queued, mended bool
}

// notice is what an Event tells.
type notice struct {
	violation

	object corev1.ObjectReference
	owners []gitops.Owner
}

func newStanding(delay time.Duration) *standing {
	return &standing{delay: delay, ready: make(chan struct{}, 1), faults: map[stored.Task][]*fault{}}
}

// observe takes a fresh verdict. If any of its faults is to be told, it returns when to judge the object again.
func (s *standing) observe(
	task stored.Task, found *violations, owners []gitops.Owner, now time.Time,
) (wait time.Duration, again bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	before, object := s.faults[task], subjectOf(task, found.uid)
	var faults []*fault
	wait = max(renewal, s.delay)
	for _, v := range found.listed[:min(len(found.listed), maxEvents)] {
		if v.result == skip {
			break
		}
		f := &fault{notice: notice{violation: v, object: object}, next: now.Add(s.delay)}
		i := slices.IndexFunc(before, func(old *fault) bool { return old.violation == v && old.object == object })
		if i >= 0 {
			f = before[i]
		}
		f.owners = owners
		if !now.Before(f.next) {
			f.next = now.Add(renewal)
			s.push(f, len(s.due))
		}
		faults, wait = append(faults, f), min(wait, f.next.Sub(now))
	}
	s.replace(task, faults)
	return wait, len(faults) > 0
}

func (s *standing) forget(task stored.Task) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.replace(task, nil)
}

// replace and push need the lock.
func (s *standing) replace(task stored.Task, faults []*fault) {
	for _, f := range s.faults[task] {
		f.mended = !slices.Contains(faults, f)
	}
	delete(s.faults, task)
	if len(faults) > 0 {
		s.faults[task] = faults
	}
}

func (s *standing) push(f *fault, at int) {
	if !f.queued {
		f.queued = true
		s.due = slices.Insert(s.due, at, f)
	}
	select {
	case s.ready <- struct{}{}:
	default:
	}
}

// take waits for a fault that is due and not mended. Calling retry has it come again, after all others.
func (s *standing) take(ctx context.Context) (n notice, retry func(), running bool) {
	for {
		if f, n := s.pop(); f != nil {
			return n, func() {
				s.mu.Lock()
				defer s.mu.Unlock()
				s.push(f, 0)
			}, true
		}
		select {
		case <-s.ready:
		case <-ctx.Done():
			return n, nil, false
		}
	}
}

func (s *standing) pop() (*fault, notice) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for len(s.due) > 0 {
		f := s.due[len(s.due)-1]
		s.due, f.queued = s.due[:len(s.due)-1], false
		if !f.mended {
			return f, f.notice
		}
	}
	return nil, notice{}
}
