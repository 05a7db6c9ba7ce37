package cluster

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
)

// Build compiles upfront if it is out of date, and returns the program's path.
// It asks only once, since finding that nothing changed takes a second.
var Build = sync.OnceValues(func() (string, error) {
	root, err := Root()
	if err != nil {
		return "", err
	}
	return build(context.Background(), root)
})

func build(ctx context.Context, tree string) (string, error) {
	binary := filepath.Join(tree, ".tools", "bin", "upfront")
	cmd := exec.CommandContext(ctx, "go", "build", "-o", binary, "./cmd/upfront")
	cmd.Dir = tree
	if output, err := cmd.CombinedOutput(); err != nil {
		return "", fmt.Errorf("building upfront: %w\n%s", err, output)
	}
	return binary, nil
}

// The commits that people upgrade from.
const (
	// Released is v0.2.0, the last release.
	Released = "b21f421fc6052387d20923bc4773574364a49d50"
	// FirstRelease is v0.1.0, with which the benchmarks compare.
	FirstRelease = "82970b509c55dcc6abd19c54ce1d5477a7de9c33"
)

// Release is an earlier commit's source tree, and the program that it builds.
type Release struct {
	Tree, Binary string
}

// BuildRelease takes a commit from the repository's history, and keeps it, built, in .tools.
func BuildRelease(ctx context.Context, commit string) (Release, error) {
	root, err := Root()
	if err != nil {
		return Release{}, err
	}
	tree := filepath.Join(root, ".tools", "releases", commit)
	if _, err = os.Stat(tree); errors.Is(err, fs.ErrNotExist) {
		err = export(ctx, root, commit, tree)
	}
	if err != nil {
		return Release{}, err
	}
	binary, err := build(ctx, tree)
	return Release{Tree: tree, Binary: binary}, err
}

// export writes the files of a commit to tree, which appears whole or not at all.
func export(ctx context.Context, repository, commit, tree string) error {
	var complaint bytes.Buffer
	cmd := exec.CommandContext(ctx, "git", "archive", "--format=zip", commit)
	cmd.Dir, cmd.Stderr = repository, &complaint
	archive, err := cmd.Output()
	if err != nil {
		return fmt.Errorf("the released commit %s is not in this clone's history; "+
			"use a full clone, or run `git fetch --unshallow` (git archive: %w: %s)",
			commit, err, bytes.TrimSpace(complaint.Bytes()))
	}
	files, err := zip.NewReader(bytes.NewReader(archive), int64(len(archive)))
	if err != nil {
		return err
	}
	partial := tree + ".partial"
	if err := errors.Join(os.RemoveAll(partial), os.CopyFS(partial, files)); err != nil {
		return err
	}
	return os.Rename(partial, tree)
}
