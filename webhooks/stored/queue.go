package stored

import (
	"cmp"
	"slices"
	"sync"
	"time"

	"k8s.io/client-go/util/workqueue"

	"upfront.dev/upfront/internal/metrics"
)

// turn is how long a task may take and still count as one. Quick policies
// therefore move through the objects in step, and share each read.
const turn = 10 * time.Millisecond

// fairQueue is a workqueue.Queue in which policies take turns, and a slow one gets fewer.
type fairQueue struct {
	mu       sync.Mutex
	flows    []*flow
	byPolicy map[string]*flow
	// now is the turn of the task that was last handed out.
	now    int
	length int
}

// flow holds the tasks of one policy, in order.
type flow struct {
	tasks []Task
	next  int
}

func (q *fairQueue) workqueue(name string) workqueue.TypedRateLimitingInterface[Task] {
	ordered := workqueue.NewTypedWithConfig(workqueue.TypedQueueConfig[Task]{
		Name: name, Queue: q, MetricsProvider: metrics.Workqueues(),
	})
	delaying := workqueue.NewTypedDelayingQueueWithConfig(
		workqueue.TypedDelayingQueueConfig[Task]{Name: name, Queue: ordered, MetricsProvider: metrics.Workqueues()})
	return workqueue.NewTypedRateLimitingQueueWithConfig(workqueue.DefaultTypedControllerRateLimiter[Task](),
		workqueue.TypedRateLimitingQueueConfig[Task]{DelayingQueue: delaying})
}

// Touch lets a task that is added again keep its place.
func (*fairQueue) Touch(Task) {}

func (q *fairQueue) Push(task Task) {
	q.mu.Lock()
	defer q.mu.Unlock()
	f := q.byPolicy[task.Policy]
	if f == nil {
		f = &flow{next: q.now}
		q.byPolicy[task.Policy] = f
		q.flows = append(q.flows, f)
	}
	f.tasks = append(f.tasks, task)
	q.length++
}

func (q *fairQueue) Len() int {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.length
}

func (q *fairQueue) Pop() Task {
	q.mu.Lock()
	defer q.mu.Unlock()
	f := slices.MinFunc(q.flows, func(a, b *flow) int { return cmp.Compare(a.next, b.next) })
	task := f.tasks[0]
	f.tasks = f.tasks[1:]
	q.length--
	q.now = f.next
	f.next++
	if len(f.tasks) == 0 {
		delete(q.byPolicy, task.Policy)
		q.flows = slices.DeleteFunc(q.flows, func(other *flow) bool { return other == f })
	}
	return task
}

// charge makes a policy sit out the further turns that its last task took.
func (q *fairQueue) charge(policy string, took time.Duration) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if f := q.byPolicy[policy]; f != nil {
		f.next += int(took / turn)
	}
}
