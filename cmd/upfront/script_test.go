package main

import (
	"encoding/json"
	"encoding/xml"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"upfront": main, "kubectl-upfront": main})
}

func TestScripts(t *testing.T) {
	t.Parallel()
	testscript.Run(t, testscript.Params{
		Dir: "testdata",
		Setup: func(env *testscript.Env) error {
			env.Setenv("UPFRONT_EVALUATOR", os.Getenv("UPFRONT_EVALUATOR"))
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits, "wellformed": wellFormed},
	})
}

// exits runs upfront and expects an exit code: exits CODE ARG...
func exits(ts *testscript.TestScript, _ bool, args []string) {
	code := 0
	err := ts.Exec("upfront", args[1:]...)
	if exit, exited := err.(interface{ ExitCode() int }); exited {
		code, err = exit.ExitCode(), nil
	}
	ts.Check(err)
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit code %d, want %s", code, args[0])
	}
}

// wellFormed expects the last output to be JSON or XML.
func wellFormed(ts *testscript.TestScript, _ bool, _ []string) {
	output := ts.ReadFile("stdout")
	if strings.HasPrefix(output, "<") {
		ts.Check(xml.Unmarshal([]byte(output), &struct{}{}))
	} else {
		ts.Check(json.Unmarshal([]byte(output), &struct{}{}))
	}
}
