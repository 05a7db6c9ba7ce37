//go:build node

package node_test

import (
	"archive/tar"
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"runtime"

	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
)

const (
	// standInImage runs test/node/standin as the user 1000. It has the name that the catalog's examples use.
	standInImage = "registry.example.com/app:1"
	// The stand-in also holds each pod's namespaces open.
	pauseImage = "registry.example.com/pause:1"

	// The engine's pods name their program, so the stand-in lies there.
	standInPath = "opt/venv/bin/lmcache"
)

// importImages gives containerd every image that pods can run, since no registry is in reach.
func importImages(ctx context.Context, root string) error {
	standIns := filepath.Join(os.TempDir(), "standin.tar")
	if err := writeStandIns(filepath.Join(root, ".tools", "bin", "standin"), standIns); err != nil {
		return err
	}
	for _, archive := range []string{standIns, filepath.Join(root, "dist", "upfront.tar")} {
		if _, err := ctr(ctx, "images", "import", archive); err != nil {
			return err
		}
	}
	return nil
}

func writeStandIns(binary, output string) error {
	layer, err := standInLayer(binary)
	if err != nil {
		return err
	}
	images := map[name.Tag]v1.Image{}
	for reference, args := range map[string][]string{standInImage: nil, pauseImage: {"pause"}} {
		tag, err := name.NewTag(reference)
		if err != nil {
			return err
		}
		image, err := mutate.ConfigFile(empty.Image, &v1.ConfigFile{
			OS: "linux", Architecture: runtime.GOARCH, RootFS: v1.RootFS{Type: "layers"},
			Config: v1.Config{User: "1000:1000", Entrypoint: []string{"/" + standInPath}, Cmd: args},
		})
		if err != nil {
			return err
		}
		images[tag], err = mutate.AppendLayers(image, layer)
		if err != nil {
			return err
		}
	}
	return tarball.MultiWriteToFile(output, images)
}

func standInLayer(binary string) (v1.Layer, error) {
	program, err := os.ReadFile(binary)
	if err != nil {
		return nil, err
	}
	var archive bytes.Buffer
	files := tar.NewWriter(&archive)
	headerErr := files.WriteHeader(&tar.Header{Name: standInPath, Mode: 0o555, Size: int64(len(program))})
	_, writeErr := files.Write(program)
	if err := errors.Join(headerErr, writeErr, files.Close()); err != nil {
		return nil, err
	}
	return tarball.LayerFromOpener(func() (io.ReadCloser, error) {
		return io.NopCloser(bytes.NewReader(archive.Bytes())), nil
	})
}
