package admission_test

import (
	"testing"

	. "github.com/onsi/gomega"
)

func TestCheckReadsAsKubectlAndTheAPIServerDo(t *testing.T) {
	t.Parallel()
	spec := "\nspec: {" + base + "}"
	for name, c := range map[string]struct {
		manifest string
		admitted bool
	}{
		"nulls":                  {db("mysqlPort: null, tls: null"), true},
		"a null label":           {head + "metadata: {name: db, labels: {a: null}}" + spec, true},
		"a null in a list":       {head + "metadata: {name: db}\nspec: {base: {main: {image: 'a:1', args: [null]}}}", false},
		"a mistyped status":      {db("") + "status: {observedGeneration: a}", true},
		"a repeated key":         {db("mysqlPort: 4000, mysqlPort: 3306"), true},
		"a merge key":            {db("mysqlPort: 3306, <<: {mysqlPort: 4000}"), false},
		"a whole float":          {db("mysqlPort: 3306.0"), true},
		"YAML 1.1's booleans":    {db("slowQuery: {enabled: yes}"), true},
		"an unknown field":       {db("mysqlport: 3306"), false},
		"an unknown null":        {db("mysqlport: null"), true},
		"unknown metadata":       {head + "metadata: {name: db, lables: {}}" + spec, false},
		"a mistyped label":       {head + "metadata: {name: db, labels: {a: 1}}" + spec, false},
		"the same object twice":  {db("") + "---\n" + db("mysqlPort: 3306"), true},
		"twice, changing a disk": {db(wal) + "---\n" + db(""), false},
		"data is replaced": {
			secret("data: {tls.crt: YQ==}") + "---\n" + secret("data: {tls.key: YQ==}") + "---\n" + db(tls), false,
		},
		"stringData lingers": {
			secret("stringData: {tls.crt: a}") + "---\n" + secret("stringData: {tls.key: a}") + "---\n" + db(tls), true,
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := suite.Scope(t)
			output, err := s.Try(c.manifest, "apply", "--validate=strict", "-f", "-")
			s.Expect(err == nil).To(Equal(c.admitted), "kubectl: %s", output)
			findings, code := check(s, c.manifest)
			s.Expect(code).To(Equal(map[bool]int{true: 0, false: 1}[c.admitted]), "%v", findings)
		})
	}
}

func TestOldTakesWhatKubectlGetPrints(t *testing.T) {
	t.Parallel()
	s := suite.Scope(t)
	s.Apply(db(wal))
	s.AwaitReady("gts/db")
	s.Run("patch", "gts/db", "--type=merge", "-p", `{"spec": {"mysqlPort": 3306}}`)
	for _, format := range []string{"yaml", "json"} {
		stored := s.Run("get", "gts", "--show-managed-fields", "-o", format)
		_, code := check(s, stored)
		s.Expect(code).To(BeZero())
		// The patched port outlives an apply, so it clashes.
		for _, update := range []string{db(""), db(wal + ", httpPort: 3306")} {
			findings, _ := check(s, update, "--old", file(s, stored))
			s.Expect(rules(findings, "error")).To(And(Not(BeEmpty()), ConsistOf(told(s.Refused(update), "  "))))
		}
	}
}
