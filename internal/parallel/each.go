package parallel

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// Each calls work for 0 to count-1 on all processors. It suits computing, where Map suits waiting.
func Each(count int, work func(i int)) {
	var next atomic.Int64
	var workers sync.WaitGroup
	for range min(count, runtime.GOMAXPROCS(0)) {
		workers.Go(func() {
			for i := int(next.Add(1)) - 1; i < count; i = int(next.Add(1)) - 1 {
				work(i)
			}
		})
	}
	workers.Wait()
}
