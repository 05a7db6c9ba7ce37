package check

import (
	"io"
	"os"
	"runtime/debug"

	"upfront.dev/upfront/internal/manifest"
)

const (
	// The process is short-lived, and parsers and Rego make much garbage. More than this costs more in page faults than it saves.
	fastGCPercent   = 400
	frugalGCPercent = 40
	largeDocument   = 1 << 20
)

// collector spends memory on speed, unless a large document has taken it already. GOGC and GOMEMLIMIT overrule it.
type collector struct {
	size, largest int
}

func (c *collector) read(paths []string, stdin io.Reader) manifest.Inputs {
	if os.Getenv("GOGC")+os.Getenv("GOMEMLIMIT") != "" {
		return manifest.Read(paths, stdin)
	}
	debug.SetGCPercent(fastGCPercent)
	defer debug.SetGCPercent(fastGCPercent)
	inputs := manifest.ReadObserved(paths, stdin, func(size int) {
		if c.size, c.largest = c.size+size, max(c.largest, size); size > largeDocument {
			debug.SetGCPercent(frugalGCPercent)
		}
	})
	if c.largest > max(largeDocument, c.size/4) {
		// The limit is soft: the runtime exceeds it rather than give the collector more than half the processors.
		debug.SetMemoryLimit(32<<20 + 15*int64(c.size))
	}
	return inputs
}
