package dist_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	. "github.com/onsi/gomega"
)

// user types commands in a folder outside the checkout.
type user struct {
	t   *testing.T
	dir string
	env []string
}

// newUser has the pinned programs, and no upfront but the one that it puts into bin.
func newUser(t *testing.T, root string, env ...string) user {
	t.Helper()
	g, dir := NewWithT(t), t.TempDir()
	bin := filepath.Join(dir, "bin")
	g.Expect(os.Mkdir(bin, 0o700)).To(Succeed())
	for _, name := range []string{"kubectl", "helm", "crane"} {
		g.Expect(os.Symlink(filepath.Join(root, ".tools", "bin", name), filepath.Join(bin, name))).To(Succeed())
	}
	return user{
		t: t, dir: dir, env: append(env, "PATH="+bin+":"+os.Getenv("PATH"), "ROOT="+root, "VERSION="+version,
			"PLATFORM="+platform),
	}
}

// try runs a script until a command fails, and returns all that it printed.
func (u user) try(script string) (string, error) {
	cmd := exec.CommandContext(u.t.Context(), "bash", "-euo", "pipefail", "-c", script)
	cmd.Dir, cmd.Env = u.dir, u.env
	output, err := cmd.CombinedOutput()
	return string(output), err
}

func (u user) run(script string) string {
	u.t.Helper()
	output, err := u.try(script)
	NewWithT(u.t).Expect(err).NotTo(HaveOccurred(), "%s\n%s", script, output)
	return output
}

// isRefused expects the script to be told all three faults of refused.yaml.
func (u user) isRefused(script string) {
	u.t.Helper()
	u.run(`cp "$ROOT/config/samples/refused/greptimedbstandalone.yaml" refused.yaml`)
	output, err := u.try(script)
	g := NewWithT(u.t)
	g.Expect(output).To(
		And(ContainSubstring("[toml-type]"), ContainSubstring("[port-clash]"), ContainSubstring("[secret-key]")),
	)
	g.Expect(err).To(MatchError("exit status 1"))
}
