package declared

import (
	"fmt"
	"regexp"
	"slices"

	"upfront.dev/upfront/api/upfront/v1alpha1"
	"upfront.dev/upfront/internal/fieldpath"
	"upfront.dev/upfront/internal/glob"
	"upfront.dev/upfront/internal/suggest"
)

// maxDepths bounds how often a path has **, since each multiplies the time to match it.
const maxDepths = 2

func (c *compiler) selection(at fieldpath.Path, written v1alpha1.Declaration) fieldpath.Selection {
	var names []string
	for _, kind := range c.kinds {
		names = append(names, kind.Kind)
	}
	for i, name := range written.For {
		if !glob.Any(names, name) {
			c.fault(at.Child("for").At(i), fmt.Sprintf("%q is not in spec.match.kinds", name), suggest.Hint(name, names, "add it there"))
		}
	}
	s := fieldpath.Selection{Steps: c.pattern(at, written.Path), When: []fieldpath.Condition{}}
	for i, condition := range written.When {
		s.When = append(s.When, c.condition(at.Child("when").At(i), condition, s.Steps))
	}
	return s
}

func (c *compiler) pattern(at fieldpath.Path, text string) fieldpath.Pattern {
	pattern, err := fieldpath.ParsePattern(text)
	depths := len(pattern) - len(slices.DeleteFunc(slices.Clone(pattern), func(step string) bool { return step == fieldpath.AnyDepth }))
	switch {
	case err != nil:
		c.fault(at.Child("path"), fmt.Sprintf("%q is not a path: %v", text, err), "write it like spec.endpoints[*].token")
	case pattern[len(pattern)-1] == fieldpath.AnyDepth:
		c.fault(at.Child("path"), "ends in **, which would match every value", "add the field's name")
	case depths > maxDepths:
		c.fault(at.Child("path"), fmt.Sprintf("has ** more than %d times", maxDepths), "write more of it out")
	}
	return pattern
}

func (c *compiler) condition(at fieldpath.Path, written v1alpha1.Condition, of fieldpath.Pattern) fieldpath.Condition {
	condition := fieldpath.Condition{Steps: c.pattern(at, written.Path), Exists: written.Exists, In: written.In, NotIn: written.NotIn}
	tests := []bool{written.Exists != nil, len(written.In) > 0, len(written.NotIn) > 0, written.Matches != ""}
	if len(slices.DeleteFunc(tests, func(set bool) bool { return !set })) != 1 {
		c.fault(at, "must have one test", "give it one of exists, in, notIn and matches")
	}
	if written.Matches != "" {
		var err error
		if condition.Matches, err = regexp.Compile(written.Matches); err != nil {
			c.fault(at.Child("matches"), err.Error(), "write it in RE2's syntax")
		}
	}
	if !slices.ContainsFunc(condition.Steps, fieldpath.IsWildcard) || of == nil {
		return condition
	}

	shared := 0
	for shared < min(len(of), len(condition.Steps)) && of[shared] == condition.Steps[shared] {
		shared++
	}
	condition.Up, condition.Steps = new(len(of)-shared), condition.Steps[shared:]
	if slices.ContainsFunc(condition.Steps, fieldpath.IsWildcard) || slices.Contains(of[shared:], fieldpath.AnyDepth) {
		c.fault(at.Child("path"), "does not name one field for each place of the declaration",
			"begin it as the declaration's path does, and end it in fields only")
	}
	return condition
}
