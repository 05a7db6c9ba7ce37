package regoplan

import (
	"context"
	"sync"

	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/ir"
	"github.com/open-policy-agent/opa/v1/metrics"
	"github.com/open-policy-agent/opa/v1/topdown"
	"github.com/open-policy-agent/opa/v1/topdown/builtins"
)

// frame holds a function's locals. One that is nil is undefined.
type frame []*ast.Term

const (
	inputLocal          = ir.Input
	dataLocal           = ir.Data
	noLocal    ir.Local = -1
	// documentParams is how many parameters every function has before its own.
	documentParams = 2
)

// flow says where to go after a step. A positive one is the number of blocks to leave.
type flow int

const (
	proceed   flow = 0
	undefined flow = 1
	// exitDefinition leaves one definition of a rule, whose value is then known.
	exitDefinition flow = -1
	// halt ends the evaluation with the machine's error.
	halt flow = -2
)

func proceedIf(holds bool) flow {
	if holds {
		return proceed
	}
	return undefined
}

// outside is the flow after a block that ended with f.
func (f flow) outside() flow {
	if f > 0 {
		return f - 1
	}
	return f
}

// step is a compiled statement.
type step func(m *machine, locals frame) flow

// block is a sequence of steps.
type block []step

func (b block) run(m *machine, locals frame) flow {
	for _, step := range b {
		if f := step(m, locals); f != proceed {
			return f
		}
	}
	return proceed
}

// machine is the state of one evaluation.
type machine struct {
	done <-chan struct{}
	// documents and cache are the caller's.
	documents Documents
	cache     *Cache
	// values is where rules are cached now: in cache, or apart from it while a `with` is in force.
	values   []ruleValue
	replaced bool
	calls    callCache

	reader *quirkReader
	// recentPlain has collections in which no quirks were found, each at a place that its hash gives.
	recentPlain [128]*ast.Term

	stack []*ast.Term
	top   int
	// branches are the inner objects and sets of the rules, such as p[a][b], that are being built.
	branches map[*ast.Term]bool

	builtinContext topdown.BuiltinContext
	// keep is given to built-ins, and puts their result in result.
	keep   func(*ast.Term) error
	result *ast.Term

	solutions []*ast.Term
	err       error
}

const initialStack = 1024

var machines = sync.Pool{New: func() any {
	m := &machine{stack: make([]*ast.Term, initialStack), branches: map[*ast.Term]bool{}, reader: newQuirkReader()}
	m.keep = func(result *ast.Term) error {
		m.result = result
		return nil
	}
	m.builtinContext = topdown.BuiltinContext{Cancel: m, Metrics: metrics.NoOp(), Cache: builtins.Cache{}}
	return m
}}

func newMachine(ctx context.Context, documents Documents, cache *Cache) *machine {
	m := machines.Get().(*machine)
	m.done, m.builtinContext.Context = ctx.Done(), ctx
	m.documents, m.cache, m.values = documents, cache, cache.values
	return m
}

func (m *machine) release() {
	clear(m.stack[:m.top])
	clear(m.branches)
	clear(m.reader.known)
	clear(m.recentPlain[:])
	clear(m.builtinContext.Cache)
	m.calls.reset()
	m.top, m.documents, m.cache, m.values = 0, Documents{}, nil, nil
	m.builtinContext.Context, m.result, m.solutions, m.err = nil, nil, nil, nil
	machines.Put(m)
}

// push returns a frame of undefined locals. When the stack grows, the frames in use stay where they are.
func (m *machine) push(size int) frame {
	if m.top+size > len(m.stack) {
		m.stack = make([]*ast.Term, 2*(m.top+size))
	}
	m.top += size
	return m.stack[m.top-size : m.top : m.top]
}

func (m *machine) pop(locals frame) {
	clear(locals)
	m.top -= len(locals)
}

// Cancel is part of topdown.Cancel. Only the context ends an evaluation.
func (*machine) Cancel() {}

// Cancelled tells loops, and built-ins that take long, that the context has ended.
func (m *machine) Cancelled() bool {
	select {
	case <-m.done:
		return true
	default:
		return false
	}
}

func (m *machine) fail(code string, at *ast.Location, message string) flow {
	m.err = &topdown.Error{Code: code, Location: at, Message: message}
	return halt
}

var errCancelled = &topdown.Error{Code: topdown.CancelErr, Message: "the evaluation was cancelled"}

func (m *machine) failCancelled() flow {
	m.err = errCancelled
	return halt
}
