package main

import (
	"archive/tar"
	"io"
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
	"github.com/google/go-containerregistry/pkg/v1/validate"
	. "github.com/onsi/gomega"
)

func TestTheImageHoldsOnlyTheBinaryAndIsNotRoot(t *testing.T) {
	g, dir := NewWithT(t), t.TempDir()
	binary, output := filepath.Join(dir, "binary"), filepath.Join(dir, "image.tar")
	g.Expect(os.WriteFile(binary, []byte("program"), 0o600)).To(Succeed())
	g.Expect(write(binary, "arm64", "v1.2.3", output)).To(Succeed())

	image, err := tarball.ImageFromPath(output, nil)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(validate.Image(image)).To(Succeed())
	g.Expect(image.ConfigFile()).To(And(
		HaveField("Architecture", "arm64"), HaveField("Config.User", "65532:65532"),
		HaveField("Config.Entrypoint", []string{"/upfront"}),
		HaveField("Config.Labels", HaveKeyWithValue("org.opencontainers.image.version", "v1.2.3"))))
	files := tar.NewReader(mutate.Extract(image))
	g.Expect(files.Next()).To(And(HaveField("Name", "upfront"), HaveField("Mode", int64(0o555))))
	g.Expect(io.ReadAll(files)).To(BeEquivalentTo("program"))
	g.Expect(files.Next()).Error().To(MatchError(io.EOF))
}
