package audit

import (
	"cmp"
	"slices"
	"sync"
	"time"

	"k8s.io/client-go/util/workqueue"
)

// turn is how long a task may take and still count as one. Quick policies
// therefore move through the objects in step, and share each read.
const turn = 10 * time.Millisecond

// fairQueue orders a workqueue so that policies take turns, and a slow one gets fewer.
type fairQueue struct {
	mu     sync.Mutex
	flows  map[string]*flow
	active []*flow
	// now is the turn of the task that was last handed out.
	now    int
	length int
}

// flow holds the tasks of one policy, in order.
type flow struct {
	tasks []task
	next  int
}

func newFairQueue() *fairQueue { return &fairQueue{flows: map[string]*flow{}} }

func (q *fairQueue) workqueue() workqueue.TypedRateLimitingInterface[task] {
	const name = "audit"
	return workqueue.NewTypedRateLimitingQueueWithConfig(workqueue.DefaultTypedControllerRateLimiter[task](),
		workqueue.TypedRateLimitingQueueConfig[task]{DelayingQueue: workqueue.NewTypedDelayingQueueWithConfig(
			workqueue.TypedDelayingQueueConfig[task]{Name: name, Queue: workqueue.NewTypedWithConfig(workqueue.TypedQueueConfig[task]{Name: name, Queue: q})},
		)})
}

// Touch implements workqueue.Queue. A task that is added again keeps its place.
func (*fairQueue) Touch(task) {}

// Push implements workqueue.Queue.
func (q *fairQueue) Push(t task) {
	q.mu.Lock()
	defer q.mu.Unlock()
	f := q.flows[t.policy]
	if f == nil {
		f = &flow{next: q.now}
		q.flows[t.policy], q.active = f, append(q.active, f)
	}
	f.tasks = append(f.tasks, t)
	q.length++
}

// Len implements workqueue.Queue.
func (q *fairQueue) Len() int {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.length
}

// Pop implements workqueue.Queue.
func (q *fairQueue) Pop() task {
	q.mu.Lock()
	defer q.mu.Unlock()
	f := slices.MinFunc(q.active, func(a, b *flow) int { return cmp.Compare(a.next, b.next) })
	t := f.tasks[0]
	q.now, f.next, f.tasks = f.next, f.next+1, f.tasks[1:]
	if q.length--; len(f.tasks) == 0 {
		delete(q.flows, t.policy)
		q.active = slices.DeleteFunc(q.active, func(other *flow) bool { return other == f })
	}
	return t
}

// charge makes a policy sit out the further turns that its last task took.
func (q *fairQueue) charge(policy string, took time.Duration) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if f := q.flows[policy]; f != nil {
		f.next += int(took / turn)
	}
}
