// Package gctuner tunes the garbage collector. Parsers and Rego make much garbage and keep little.
// GOGC overrules its percentages, and GOMEMLIMIT its limits.
package gctuner

import (
	"os"
	"runtime/debug"
)

func setPercent(percent int) {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(percent)
	}
}

func setLimit(bytes int64) {
	if os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(bytes)
	}
}
