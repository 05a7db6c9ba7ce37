// Command upfront refuses at `kubectl apply` what cannot converge, and converges the rest.
package main

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"upfront.dev/upfront/cmd/upfront/internal/report"
	"upfront.dev/upfront/cmd/upfront/internal/root"
	"upfront.dev/upfront/internal/finding"
)

func main() {
	err := root.Command(os.Args[0]).Execute()
	if code, reported := errors.AsType[report.ExitError](err); reported {
		os.Exit(int(code))
	}
	if err != nil {
		for line := range strings.SplitSeq(strings.ReplaceAll(err.Error(), "\t", "  "), "\n") {
			fmt.Fprintln(os.Stderr, "upfront:", finding.Printable(line))
		}
		os.Exit(int(report.ErrUnusable))
	}
}
