// Package catalog loads the examples of the catalog's entries. docs/internals/development.md describes their format.
package catalog

import (
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"golang.org/x/tools/txtar"

	"upfront.dev/upfront/test/cluster"
)

// Example is one file of an entry's examples.txtar.
type Example struct {
	// Name is ENTRY/VERDICT/NAME, and Verdict is accept, warn, refuse or absent.
	// What is absent only warns on a cluster, and is refused by `check --complete`.
	Name, Entry, Verdict string
	// Findings are all that Subject draws, each as "RULE FIELD".
	Findings     []string
	NeedsCluster bool
	// Prerequisites and Subject are YAML.
	Prerequisites, Subject string
}

// IsBroken reports whether the subject cannot work with only its prerequisites.
func (e Example) IsBroken() bool { return e.Verdict == "refuse" || e.Verdict == "absent" }

var (
	finding   = regexp.MustCompile(`(?m)^# rule: (.+)\n# field: (.+)$`)
	separator = regexp.MustCompile(`(?m)^---\s*$`)
)

// Load returns all examples.
func Load(tb testing.TB) (all []Example) {
	tb.Helper()
	g := NewWithT(tb)
	root, err := cluster.Root()
	g.Expect(err).NotTo(HaveOccurred())
	archives, err := filepath.Glob(filepath.Join(root, "policies", "catalog", "*", "examples.txtar"))
	g.Expect(archives, err).NotTo(BeEmpty())
	for _, name := range archives {
		archive, err := txtar.ParseFile(name)
		g.Expect(err).NotTo(HaveOccurred())
		for _, file := range archive.Files {
			e := parse(filepath.Base(filepath.Dir(name)), file)
			g.Expect(e.Verdict).To(BeElementOf("accept", "warn", "refuse", "absent"))
			g.Expect(len(e.Findings) == 0).To(Equal(e.Verdict == "accept"), "`# rule:` and `# field:` of %s", e.Name)
			all = append(all, e)
		}
	}
	return all
}

func parse(entry string, file txtar.File) Example {
	text := string(file.Data)
	documents := separator.Split(text, -1)
	e := Example{
		Name:          entry + "/" + strings.TrimSuffix(file.Name, ".yaml"),
		Entry:         entry,
		Verdict:       path.Dir(file.Name),
		NeedsCluster:  strings.Contains(text, "# needs: cluster\n"),
		Prerequisites: strings.Join(documents[:len(documents)-1], "\n---\n"),
		Subject:       documents[len(documents)-1],
	}
	for _, match := range finding.FindAllStringSubmatch(text, -1) {
		e.Findings = append(e.Findings, match[1]+" "+match[2])
	}
	return e
}
