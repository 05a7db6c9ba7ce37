// Package tracker remembers what each reader last looked at, so that a change
// wakes only those whom it concerns, and nobody has to index references.
package tracker

import (
	"sync"
	"unique"

	"k8s.io/apimachinery/pkg/util/sets"
)

// Tracker is safe for concurrent use. Its zero value is empty.
type Tracker[Reader, Object comparable] struct {
	mu sync.Mutex
	// Handles keep the many small sets small.
	readers map[unique.Handle[Object]]sets.Set[unique.Handle[Reader]]
	reads   map[unique.Handle[Reader]][]unique.Handle[Object]
}

// Track must precede the read, or a change in between would be missed.
func (t *Tracker[Reader, Object]) Track(reader Reader, object Object) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.track(unique.Make(reader), unique.Make(object))
}

func (t *Tracker[Reader, Object]) track(reader unique.Handle[Reader], object unique.Handle[Object]) {
	if t.readers == nil {
		t.readers = map[unique.Handle[Object]]sets.Set[unique.Handle[Reader]]{}
		t.reads = map[unique.Handle[Reader]][]unique.Handle[Object]{}
	}
	if t.readers[object] == nil {
		t.readers[object] = sets.New[unique.Handle[Reader]]()
	}
	if !t.readers[object].Has(reader) {
		t.readers[object].Insert(reader)
		t.reads[reader] = append(t.reads[reader], object)
	}
}

// Forget drops all that reader has looked at.
func (t *Tracker[Reader, Object]) Forget(reader Reader) { t.Replace(reader) }

// Replace makes objects all that reader has looked at, in one step.
func (t *Tracker[Reader, Object]) Replace(reader Reader, objects ...Object) {
	handle := unique.Make(reader)
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, object := range t.reads[handle] {
		if t.readers[object].Delete(handle).Len() == 0 {
			delete(t.readers, object)
		}
	}
	delete(t.reads, handle)
	for _, object := range objects {
		t.track(handle, unique.Make(object))
	}
}

// ReadersOf returns those who have looked at any of objects.
func (t *Tracker[Reader, Object]) ReadersOf(objects ...Object) []Reader {
	t.mu.Lock()
	defer t.mu.Unlock()
	var readers []Reader
	for _, object := range objects {
		for reader := range t.readers[unique.Make(object)] {
			readers = append(readers, reader.Value())
		}
	}
	return readers
}

// Readers returns those who have looked at anything.
func (t *Tracker[Reader, Object]) Readers() (readers []Reader) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for reader := range t.reads {
		readers = append(readers, reader.Value())
	}
	return readers
}
