package gctuner

import "sync"

const (
	// More than this costs a short-lived command more in page faults than it saves.
	mostPercent = 400
	// Garbage may pile up to commandHeadroom, or to leastPercent of a larger heap. More would strain a CI runner.
	commandHeadroom = 64 << 20
	leastPercent    = 75
	// Each change stops the program for a moment, so the percentage moves in steps.
	percentStep = 25

	// What is kept of a document takes about keptPerByte times its size, and keptPerDocument.
	keptPerByte     = 8
	keptPerDocument = 6 << 10

	// A document past this size takes so much to parse that no garbage may pile up beside it.
	largeDocument        = 1 << 20
	largeDocumentPercent = 40
)

// Command spends memory on speed for as long as the input leaves room for that.
type Command struct {
	mu sync.Mutex
	// It has read so many documents, of total bytes.
	documents, total, largest int
}

// Observe is told the size of each document that is about to be parsed.
func (t *Command) Observe(size int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	before := t.percent()
	t.documents++
	t.total += size
	t.largest = max(t.largest, size)
	if size > largeDocument {
		setPercent(largeDocumentPercent)
	} else if t.percent() != before && t.largest <= largeDocument {
		setPercent(t.percent())
	}
}

func (t *Command) percent() int {
	kept := max(keptPerByte*t.total+keptPerDocument*t.documents, 1)
	return min(max(100*commandHeadroom/kept/percentStep*percentStep, leastPercent), mostPercent)
}

// Reading tunes a command while it reads, and for what it does afterwards.
func (t *Command) Reading(read func()) {
	setPercent(t.percent())
	read()
	setPercent(t.percent())
	if t.percent() < mostPercent/2 {
		// Such a run takes seconds, and needs little of the program again.
		unmapProgram()
	}
	if t.largest > max(largeDocument, t.total/4) {
		// The objects of a List take 20 times its size. Below that, the collector would take half the processors in vain.
		setLimit(32<<20 + 25*int64(t.total))
	}
}
