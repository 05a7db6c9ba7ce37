package main

import (
	"archive/tar"
	"bytes"
	"debug/elf"
	"encoding/binary"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/google/go-containerregistry/pkg/v1/layout"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/validate"
	. "github.com/onsi/gomega"
)

// program writes the header of a Linux program, and returns its path.
func program(t *testing.T, machine elf.Machine) string {
	t.Helper()
	var content bytes.Buffer
	ident := [elf.EI_NIDENT]byte{0x7f, 'E', 'L', 'F', byte(elf.ELFCLASS64), byte(elf.ELFDATA2LSB), byte(elf.EV_CURRENT)}
	g, path := NewWithT(t), filepath.Join(t.TempDir(), "upfront")
	g.Expect(binary.Write(&content, binary.LittleEndian,
		elf.Header64{Ident: ident, Machine: uint16(machine), Version: uint32(elf.EV_CURRENT)})).To(Succeed())
	g.Expect(os.WriteFile(path, content.Bytes(), 0o600)).To(Succeed())
	return path
}

func TestEachArchitectureGetsItsOwnBinary(t *testing.T) {
	g, dir := NewWithT(t), t.TempDir()
	binaries := map[string]string{"amd64": program(t, elf.EM_X86_64), "arm64": program(t, elf.EM_AARCH64)}
	output := filepath.Join(dir, "image.tar")
	g.Expect(run([]string{"-oci", "v1.2.3", output, binaries["arm64"], binaries["amd64"]})).To(Succeed())
	g.Expect(exec.CommandContext(t.Context(), "tar", "-xf", output, "-C", dir).Run()).To(Succeed())

	top, err := layout.ImageIndexFromPath(dir)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(validate.Index(top)).To(Succeed())
	entries, err := top.IndexManifest()
	g.Expect(entries, err).To(HaveField("Manifests", HaveLen(1)))
	index, err := top.ImageIndex(entries.Manifests[0].Digest)
	g.Expect(err).NotTo(HaveOccurred())
	images, err := index.IndexManifest()
	g.Expect(images, err).To(HaveField("Manifests",
		ConsistOf(HaveField("Platform.Architecture", "amd64"), HaveField("Platform.Architecture", "arm64"))))
	for _, entry := range images.Manifests {
		image, err := index.Image(entry.Digest)
		g.Expect(err).NotTo(HaveOccurred())
		files := tar.NewReader(mutate.Extract(image))
		g.Expect(files.Next()).To(HaveField("Name", "upfront"))
		want, err := os.ReadFile(binaries[entry.Platform.Architecture])
		g.Expect(err).NotTo(HaveOccurred())
		g.Expect(io.ReadAll(files)).To(Equal(want))
	}
}

func TestOtherProgramsAreRefused(t *testing.T) {
	g, output := NewWithT(t), filepath.Join(t.TempDir(), "image.tar")
	g.Expect(run([]string{"-oci", "v1", output, program(t, elf.EM_S390)})).
		To(MatchError(ContainSubstring("not for amd64 or arm64")))
	g.Expect(run([]string{"-oci", "v1", output, "main.go"})).To(MatchError(ContainSubstring("not a Linux program")))
	g.Expect(output).NotTo(BeAnExistingFile())
}
