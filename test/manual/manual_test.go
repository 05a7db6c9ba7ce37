// Package manual_test holds the manual to itself and to the code.
package manual_test

import (
	"io/fs"
	"maps"
	"os"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
)

var repository = os.DirFS("../..")

// read returns the text of the repository's files with one of the extensions, by their path.
func read(t *testing.T, extensions ...string) map[string]string {
	t.Helper()
	texts := map[string]string{}
	err := fs.WalkDir(repository, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		isOutput := name == "dist" || (name != "." && name != ".ci" && strings.HasPrefix(name, "."))
		if entry.IsDir() && isOutput {
			return fs.SkipDir
		}
		if entry.IsDir() || !slices.Contains(extensions, path.Ext(name)) {
			return nil
		}
		text, err := fs.ReadFile(repository, name)
		texts[name] = string(text)
		return err
	})
	NewWithT(t).Expect(texts, err).NotTo(BeEmpty())
	return texts
}

var (
	codeBlock   = regexp.MustCompile("(?ms)^```.*?^```$")
	codeSpan    = regexp.MustCompile("`[^`\n]*`")
	heading     = regexp.MustCompile(`(?m)^#+ (.+)$`)
	link        = regexp.MustCompile(`\]\(([^)\s]+)\)`)
	punctuation = regexp.MustCompile(`[^\pL\pN _-]`)
)

// anchors names a page's headings as GitHub does.
func anchors(page string) (names []string) {
	seen := map[string]int{}
	for _, match := range heading.FindAllStringSubmatch(codeBlock.ReplaceAllString(page, ""), -1) {
		name := strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(match[1]), ""), " ", "-")
		earlier := seen[name]
		seen[name]++
		if earlier > 0 {
			name += "-" + strconv.Itoa(earlier)
		}
		names = append(names, name)
	}
	return names
}

// targets returns where a page's relative links lead, as PATH or PATH#ANCHOR from the repository's root.
func targets(name, page string) (found []string) {
	prose := codeSpan.ReplaceAllString(codeBlock.ReplaceAllString(page, ""), "")
	for _, match := range link.FindAllStringSubmatch(prose, -1) {
		switch {
		case strings.Contains(match[1], "://"):
		case strings.HasPrefix(match[1], "#"):
			found = append(found, name+match[1])
		default:
			found = append(found, path.Join(path.Dir(name), match[1]))
		}
	}
	return found
}

func resolves(pages map[string]string, target string) bool {
	name, anchor, hasAnchor := strings.Cut(target, "#")
	if hasAnchor {
		return slices.Contains(anchors(pages[name]), anchor)
	}
	_, err := fs.Stat(repository, name)
	return err == nil
}

func TestLinksAndAnchorsAreReadAsGitHubDoes(t *testing.T) {
	g := NewWithT(t)
	page := "# 4. Don't `a.b`\n## Fix\n```\n# code [a](b)\n```\n## Fix\n" +
		"[`x`](../y.md#z) [w](#fix) `f[0](x)` [u](https://u)"
	g.Expect(anchors(page)).To(Equal([]string{"4-dont-ab", "fix", "fix-1"}))
	g.Expect(targets("docs/a/b.md", page)).To(Equal([]string{"docs/y.md#z", "docs/a/b.md#fix"}))
	g.Expect(resolves(map[string]string{"a.md": page}, "a.md#code")).To(BeFalse())
	g.Expect(resolves(nil, "docs/absent")).To(BeFalse())
}

func TestEveryLinkResolves(t *testing.T) {
	pages := read(t, ".md")
	for name, page := range pages {
		for _, target := range targets(name, page) {
			if !resolves(pages, target) {
				t.Errorf("%s links to %s, which does not exist", name, target)
			}
		}
	}
}

func TestTheIndexListsEveryPage(t *testing.T) {
	pages := read(t, ".md")
	var listed []string
	for _, index := range []string{"docs/README.md", "docs/reference/rules/README.md"} {
		listed = append(listed, targets(index, pages[index])...)
	}
	for name := range pages {
		if strings.HasPrefix(name, "docs/") && name != "docs/README.md" && !slices.Contains(listed, name) {
			t.Errorf("no index links to %s", name)
		}
	}
}

func TestEveryPageThatCodeNamesExists(t *testing.T) {
	pages := read(t, ".md")
	named := regexp.MustCompile(`\bdocs/[-\w/]+\.md(#[-\w]+)?`)
	for name, text := range read(t, "", ".go", ".rego", ".yaml", ".yml", ".tpl", ".txt", ".json", ".md") {
		// These two tests make pages up.
		if name == "test/manual/manual_test.go" || name == "cmd/upfront/internal/explain/explain_test.go" {
			continue
		}
		for _, target := range named.FindAllString(text, -1) {
			if !resolves(pages, target) {
				t.Errorf("%s names %s, which does not exist", name, target)
			}
		}
	}
}

// A key's name has no further slash, as an import path has, and no digit, as an apiVersion has.
var key = regexp.MustCompile(`upfront\.dev/([a-z]+(?:-[a-z]+)*)[^-/\w]`)

func keysIn(texts ...string) []string {
	keys := map[string]bool{}
	for _, match := range key.FindAllStringSubmatch(strings.Join(texts, "\n"), -1) {
		keys[match[1]] = true
	}
	// This is the module.
	delete(keys, "upfront")
	return slices.Sorted(maps.Keys(keys))
}

func TestThePageOfAnnotationsHasExactlyTheKeysOfTheCode(t *testing.T) {
	var code []string
	for name, text := range read(t, ".go", ".rego", ".yaml", ".tpl") {
		if !strings.HasPrefix(name, "test/") && !strings.Contains(name, "_test.") {
			code = append(code, text)
		}
	}
	firstCells := regexp.MustCompile("(?m)^\\| `[^`]+`").FindAllString(read(t, ".md")["docs/reference/annotations.md"], -1)
	NewWithT(t).Expect(keysIn(firstCells...)).To(And(Not(BeEmpty()), ConsistOf(keysIn(code...))))
}
