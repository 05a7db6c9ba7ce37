package engine

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"slices"
	"sync"

	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/version"

	"upfront.dev/upfront/internal/finding"
	"upfront.dev/upfront/internal/parallel"
	"upfront.dev/upfront/policies/contract"
	"upfront.dev/upfront/policies/engine/regoplan"
)

// summary is all of a precompiled program but its plans, which follow it after a line break.
type summary struct {
	// Digest is that of the modules, of OPA's version and of the plans' encoding.
	Digest       string
	Package      string
	Rules        []finding.Rule
	ObjectReads  []contract.ObjectsNeed
	ReadsSecrets bool
	// Decisions has the documents that each query reads.
	Decisions [len(decisions)][]string
}

// planOptions are those of a policy that follows upfront's contract.
var planOptions = regoplan.Options{StrictBuiltinErrors: true, Builtins: meterBuiltins}

// Precompile writes a policy's plans, which spare a later Compile most of its time. It is for upfront's own
// policies, and fails if a plan cannot run one.
func Precompile(w io.Writer, source Source) error {
	p, compiler, err := compileModules(source)
	if err != nil {
		return err
	}
	s := summary{
		Digest: source.digest(), Package: p.root.String(), Rules: p.Rules(),
		ObjectReads: p.objectReads, ReadsSecrets: p.readsSecrets,
	}
	var bodies []ast.Body
	for i, body := range p.queries(compiler) {
		for _, expr := range body {
			s.Decisions[i] = append(s.Decisions[i], expr.Operand(0).String())
		}
		if len(body) > 0 {
			bodies = append(bodies, body)
		}
	}
	if err := json.NewEncoder(w).Encode(s); err != nil {
		return err
	}
	return regoplan.NewCompiler(compiler, planOptions).Save(w, bodies...)
}

// IsPrecompiled reports whether Compile can use source.Precompiled.
func IsPrecompiled(source Source) bool {
	s, _ := source.readPrecompiled()
	return s != nil
}

func (s Source) digest() string {
	hash := sha256.New()
	fmt.Fprintln(hash, version.Version, regoplan.Encoding, s.Package, s.Trusted, s.Print)
	for _, name := range slices.Sorted(maps.Keys(s.Modules)) {
		fmt.Fprintln(hash, name, len(s.Modules[name]), s.Modules[name])
	}
	return fmt.Sprintf("%x", hash.Sum(nil))
}

// readPrecompiled returns nil if there is nothing for these modules.
func (s Source) readPrecompiled() (_ *summary, plans io.Reader) {
	unzipped, err := gzip.NewReader(bytes.NewReader(s.Precompiled))
	if err != nil {
		return nil, nil
	}
	rest, read := bufio.NewReader(unzipped), &summary{}
	if line, err := rest.ReadBytes('\n'); err != nil || json.Unmarshal(line, read) != nil || read.Digest != s.digest() {
		return nil, nil
	}
	return read, rest
}

// loadProgram reads the plans when one is first evaluated, so that a policy which judges nothing costs next to nothing.
func loadProgram(source Source, s *summary, data *ast.Term, choice string) (*program, error) {
	root, err := ast.ParseRef(s.Package)
	if err != nil {
		return nil, err
	}
	p := &program{
		root: root, rules: map[string]finding.Rule{}, data: data, metered: !source.Trusted,
		objectReads: s.ObjectReads, readsSecrets: s.ReadsSecrets,
	}
	for _, rule := range s.Rules {
		p.rules[rule.ID] = rule
	}
	source.Data = nil
	load := sync.OnceValues(func() ([]*regoplan.Query, error) {
		_, plans := source.readPrecompiled()
		return parallel.Recovered(func() ([]*regoplan.Query, error) { return regoplan.Load(plans, planOptions) })
	})
	recompile := source.dialect().recompiler(source.Modules)
	saved := 0
	for i, names := range s.Decisions {
		if len(names) == 0 {
			continue
		}
		var body ast.Body
		for _, name := range names {
			body.Append(p.reading(name))
		}
		index := saved
		saved++
		*p.evaluators()[i] = newPlanQuery(choice, body, false, recompile, func() (*regoplan.Query, error) {
			queries, err := load()
			if err != nil {
				return nil, err
			}
			return queries[index], nil
		})
	}
	return p, nil
}

// Preload reads the plans of a precompiled policy ahead of its first evaluation.
func Preload(p *Policy) {
	if plan, isPlan := p.findings.(*planQuery); isPlan {
		_, _ = plan.query()
	}
}
