package policyfolder_test

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"

	. "github.com/onsi/gomega"
	"sigs.k8s.io/yaml"

	"upfront.dev/upfront/api/upfront/v1alpha1"
	"upfront.dev/upfront/webhooks/guards/policyfolder"
)

func folderWith(g *WithT, dir, module string) (*policyfolder.Folder, error) {
	const policy = "{apiVersion: upfront.dev/v1alpha1, kind: Policy, metadata: {name: p}, spec: {}}"
	g.Expect(os.WriteFile(filepath.Join(dir, policyfolder.ManifestFile), []byte(policy), 0o600)).To(Succeed())
	g.Expect(os.WriteFile(filepath.Join(dir, "m.rego"), []byte(module), 0o600)).To(Succeed())
	return policyfolder.Read(dir)
}

func TestAPackedModuleHasTheTextOfItsFile(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ saved, want string }{
		"CRLF and a BOM": {"\ufeffa\r\n\tb\r\n", "a\n\tb\n"},
		"CR":             {"# a\rb\r", "# a\nb\n"},
		"UTF-16":         {"\xff\xfea\x00\r\x00\n\x00", "a\n"},
		"white space":    {"\n\t a \n\n", "\n\t a \n\n"},
		"like YAML":      {"a\n---\nb: é", "a\n---\nb: é"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			g := NewWithT(t)
			folder, err := folderWith(g, t.TempDir(), c.saved)
			g.Expect(err).NotTo(HaveOccurred())
			var packed bytes.Buffer
			g.Expect(policyfolder.Pack(&packed, folder.Policy)).To(Succeed())
			var policy v1alpha1.Policy
			g.Expect(yaml.UnmarshalStrict(packed.Bytes(), &policy)).To(Succeed())
			g.Expect(policy.Spec.Modules).To(HaveKeyWithValue("m.rego", c.want))
		})
	}
}

func TestAnUnknownEncodingIsNotGuessed(t *testing.T) {
	t.Parallel()
	g := NewWithT(t)
	_, err := folderWith(g, t.TempDir(), "# caf\xe9\n")
	g.Expect(err).To(MatchError(ContainSubstring("m.rego: encoding: invalid UTF-8")))
}

func TestAFolderWithoutRegoMustDeclareSomething(t *testing.T) {
	t.Parallel()
	g := NewWithT(t)
	read := func(spec string) error {
		dir := t.TempDir()
		policy := "{apiVersion: upfront.dev/v1alpha1, kind: Policy, metadata: {name: p}, spec: {" + spec + "}}"
		g.Expect(os.WriteFile(filepath.Join(dir, policyfolder.ManifestFile), []byte(policy), 0o600)).To(Succeed())
		_, err := policyfolder.Read(dir)
		return err
	}
	for _, field := range []string{"references", "documents", "pods", "selectors"} {
		g.Expect(read(field+": [{path: spec.a}]")).To(Succeed(), field)
	}
	g.Expect(read("")).To(MatchError(ContainSubstring("declares nothing")))
}
