package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"

	. "github.com/onsi/gomega"
)

// Terminal is a user's shell in an empty folder, with the test cluster as its only one.
type Terminal struct {
	*Scope

	Folder string
}

// Terminal opens one.
func (s *Scope) Terminal() Terminal { return Terminal{s, s.T.TempDir()} }

// Shell runs a line, and returns all that it printed.
func (t Terminal) Shell(line string) (string, error) {
	cmd := exec.CommandContext(t.T.Context(), "sh", "-c", line)
	cmd.Dir = t.Folder
	cmd.Env = append(t.Environment(), "PATH="+filepath.Join(t.Root, ".tools", "bin"))
	output, err := cmd.CombinedOutput()
	return string(output), err
}

// Must is Shell for a line that must succeed.
func (t Terminal) Must(line string) string {
	t.T.Helper()
	output, err := t.Shell(line)
	t.Expect(err).NotTo(HaveOccurred(), "%s\n%s", line, output)
	return output
}

// Save writes a file.
func (t Terminal) Save(name, text string) {
	t.T.Helper()
	file := filepath.Join(t.Folder, name)
	t.Expect(os.MkdirAll(filepath.Dir(file), 0o700)).To(Succeed())
	t.Expect(os.WriteFile(file, []byte(text), 0o600)).To(Succeed())
}

var fencedBlocks = regexp.MustCompile("(?ms)^```([^\n]*)\n(.*?)^```$")

// Follow does what a page of the manual shows, up to the heading end if there is one.
// Its blocks are files to save, or commands with their output.
func (t Terminal) Follow(page, end string) {
	t.T.Helper()
	data, err := os.ReadFile(filepath.Join(t.Root, "docs", page))
	t.Expect(err).NotTo(HaveOccurred())
	guide := string(data)
	if end != "" {
		guide, _, _ = strings.Cut(guide, "\n"+end+"\n")
	}
	blocks := fencedBlocks.FindAllStringSubmatch(guide, -1)
	t.Expect(blocks).NotTo(BeEmpty())

	squeeze := func(text string) string { return strings.Join(strings.Fields(text), " ") }
	for _, block := range blocks {
		if _, name, isFile := strings.Cut(block[1], " file="); isFile {
			t.Save(name, block[2])
			continue
		}
		t.Expect(block[1]).To(Equal("console"), "a block that is not run:\n%s", block[0])
		for _, step := range strings.Split("\n"+block[2], "\n$ ")[1:] {
			line, shown, _ := strings.Cut(step, "\n")
			pattern := "^" + strings.ReplaceAll(regexp.QuoteMeta(squeeze(shown)), `\.\.\.`, ".*") + "$"
			// The cluster takes a moment to follow a change. Some commands fail on purpose, and their output tells.
			t.Eventually(func() string {
				output, _ := t.Shell(line)
				return squeeze(output)
			}).Should(MatchRegexp(pattern), line)
		}
	}
}
