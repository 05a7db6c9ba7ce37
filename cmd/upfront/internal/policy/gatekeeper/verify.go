package gatekeeper

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"upfront.dev/upfront/internal/manifest"
	"upfront.dev/upfront/internal/parallel"
)

// Outcome is that of a case, or of a test that could not get as far as its cases.
type Outcome struct {
	// Name is TEST/CASE.
	File, Name string
	Skipped    bool
	Err        error
	// Warning says why the imported Policy would not do as the case does.
	Warning string
}

// Verify runs the suites that paths have, in the order of the files. Its problems are the files that cannot be used.
func Verify(ctx context.Context, paths []string) (outcomes []Outcome, problems []manifest.Problem) {
	paths = slices.Clone(paths)
	for i, path := range paths {
		// That is how gator is told to descend.
		paths[i] = cmp.Or(strings.TrimSuffix(path, "..."), ".")
	}
	inputs := manifest.Read(paths, nil)
	problems = inputs.KubernetesProblems()
	var runs []testRun
	for _, object := range inputs.Objects {
		if object.GroupVersionKind().Group != suitesGroup {
			continue
		}
		s, err := decode[suite](object)
		if err != nil {
			problems = append(problems, problem(err.Error(), object))
			continue
		}
		for _, test := range s.Tests {
			test.Skip = test.Skip || s.Skip
			runs = append(runs, testRun{test, object.File()})
		}
	}
	byTest := make([][]Outcome, len(runs))
	parallel.Each(len(runs), func(i int) { byTest[i] = runs[i].run(ctx) })
	outcomes = slices.Concat(byTest...)
	if len(outcomes)+len(problems) == 0 {
		problems = []manifest.Problem{{Message: "the inputs hold no Suite with a case"}}
	}
	return outcomes, problems
}

type testRun struct {
	suiteTest

	file string
}

func (t testRun) run(ctx context.Context) (outcomes []Outcome) {
	if t.Skip {
		return []Outcome{{File: t.file, Name: t.Name, Skipped: true}}
	}
	d, err := t.draft()
	switch {
	case t.Invalid && errors.Is(err, errParameters):
		return []Outcome{{File: t.file, Name: t.Name}}
	case t.Invalid || err != nil:
		return []Outcome{{File: t.file, Name: t.Name, Err: cmp.Or(err, errors.New("the Constraint is valid"))}}
	}
	for _, c := range t.Cases {
		outcome := Outcome{File: t.file, Name: t.Name + "/" + c.Name, Skipped: c.Skip}
		if !c.Skip {
			outcome.Warning, outcome.Err = t.runCase(ctx, d, c)
		}
		outcomes = append(outcomes, outcome)
	}
	return outcomes
}

// read returns the objects of a file that the suite names.
func (t testRun) read(what, name string) ([]*manifest.Object, error) {
	if name == "" {
		return nil, fmt.Errorf("it names no %s", what)
	}
	inputs := manifest.Read([]string{filepath.Join(filepath.Dir(t.file), name)}, nil)
	if len(inputs.Problems) > 0 {
		return nil, errors.New(inputs.Problems[0].String())
	}
	return inputs.Objects, nil
}

func (t testRun) readOne(what, name string) (*manifest.Object, error) {
	objects, err := t.read(what, name)
	if err != nil || len(objects) != 1 {
		return nil, cmp.Or(err, fmt.Errorf("%s must hold one %s, and holds %d objects", name, what, len(objects)))
	}
	return objects[0], nil
}

func (t testRun) draft() (*draft, error) {
	if t.Expansion != "" {
		return nil, errors.New("expansion is not supported")
	}
	templateObject, templateErr := t.readOne("template", t.Template)
	constraintObject, err := t.readOne("constraint", t.Constraint)
	if err := cmp.Or(templateErr, err); err != nil {
		return nil, err
	}
	in := newInstallation(Options{})
	if err := in.addTemplate(templateObject); err != nil {
		return nil, fmt.Errorf("%s: %w", t.Template, err)
	}
	d, err := in.draftOf(constraintObject)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", t.Constraint, err)
	}
	in.setOperations(d)
	if d.constraint.isScoped() && d.constraint.modeAt(pointGator) == "" {
		d.Spec.Match.Kinds = nil
	}
	return d, nil
}

// runCase gives gator's verdict, which is the same for every operation. It warns where admission's would differ.
func (t testRun) runCase(ctx context.Context, d *draft, c suiteCase) (warning string, _ error) {
	if len(c.Assertions) == 0 {
		return "", errors.New("it has no assertions")
	}
	var stored inventory
	for _, name := range c.Inventory {
		objects, err := t.read("inventory", name)
		if err != nil {
			return "", err
		}
		stored.objects = append(stored.objects, objects...)
	}
	object, err := t.readOne("object", c.Object)
	if err != nil {
		return "", err
	}
	request, err := requestOf(object)
	if err != nil {
		return "", err
	}
	policy := d.DeepCopy()
	policy.Spec.Gatekeeper.Inventory = stored.kinds()
	messages, err := stored.violations(ctx, policy, request)
	call := request.Call
	if call != nil && call.Operation != "" && len(messages) > 0 && !d.judges(string(call.Operation)) {
		const format = "imported from these files alone, the Policy does not judge %s, and admits this request"
		warning = fmt.Sprintf(format, call.Operation)
	}
	for i := 0; i < len(c.Assertions) && err == nil; i++ {
		err = c.Assertions[i].check(messages)
	}
	return warning, err
}

type suite struct {
	Skip  bool        `json:"skip"`
	Tests []suiteTest `json:"tests"`
}

type suiteTest struct {
	Name       string `json:"name"`
	Template   string `json:"template"`
	Constraint string `json:"constraint"`
	Expansion  string `json:"expansion"`
	// Invalid says that the Constraint must not fit the template's schema.
	Invalid bool        `json:"invalid"`
	Skip    bool        `json:"skip"`
	Cases   []suiteCase `json:"cases"`
}

type suiteCase struct {
	Name       string      `json:"name"`
	Object     string      `json:"object"`
	Inventory  []string    `json:"inventory"`
	Assertions []assertion `json:"assertions"`
	Skip       bool        `json:"skip"`
}

type assertion struct {
	// Violations is a number, yes or no. YAML may have made a boolean of those words.
	Violations any    `json:"violations"`
	Message    string `json:"message"`
}

func (a assertion) check(messages []string) error {
	pattern, err := regexp.Compile(a.Message)
	if err != nil {
		return fmt.Errorf("an assertion's message: %w", err)
	}
	var count int64
	for _, message := range messages {
		if pattern.MatchString(message) {
			count++
		}
	}
	var want string
	var met bool
	exact, isNumber := a.Violations.(int64)
	switch {
	case isNumber && exact >= 0:
		want, met = fmt.Sprint(exact), count == exact
	case a.Violations == nil || a.Violations == "yes" || a.Violations == true:
		want, met = "at least 1", count > 0
	case a.Violations == "no" || a.Violations == false:
		want, met = "none", count == 0
	default:
		return errors.New("an assertion's violations must be yes, no or a number that is not negative")
	}
	switch {
	case met:
		return nil
	case a.Message != "":
		return fmt.Errorf("violations that match %q: want %s, got %d among %q", a.Message, want, count, messages)
	}
	return fmt.Errorf("violations: want %s, got %d: %q", want, count, messages)
}
