package policyfolder

import (
	"bytes"
	"cmp"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"upfront.dev/upfront/policies"
)

//go:embed widget
var starter embed.FS

const starterName = "widget"

// Init writes a working policy into dir, named after it. It writes nothing if any of its files exists.
func Init(dir string) error {
	files := map[string][]byte{}
	if err := errors.Join(collect(files, starter, starterName, ""), collect(files, policies.Files, libraryName, libraryName)); err != nil {
		return err
	}
	absolute, err := filepath.Abs(dir)
	if err != nil {
		return err
	}
	files[manifestName] = bytes.Replace(files[manifestName], []byte("name: "+starterName), fmt.Appendf(nil, "name: %q", nameFor(absolute)), 1)
	return writeAll(dir, files)
}

// InitWith is Init for a Policy of declarations alone, whose text is given the name.
func InitWith(dir string, text func(name string) []byte) error {
	absolute, err := filepath.Abs(dir)
	if err != nil {
		return err
	}
	return writeAll(dir, map[string][]byte{manifestName: text(nameFor(absolute))})
}

func writeAll(dir string, files map[string][]byte) error {
	names := slices.Sorted(maps.Keys(files))
	for _, name := range names {
		if _, err := os.Lstat(filepath.Join(dir, name)); err == nil {
			return fmt.Errorf("%s exists already, so nothing was written", filepath.Join(dir, name))
		} else if !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	for _, name := range names {
		if err := create(filepath.Join(dir, name), files[name]); err != nil {
			return err
		}
	}
	return nil
}

// collect adds the files below root, under prefix. The library goes without its tests.
func collect(files map[string][]byte, from fs.FS, root, prefix string) error {
	return fs.WalkDir(from, root, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || (root == libraryName && strings.HasSuffix(name, "_test.rego")) {
			return err
		}
		files[filepath.Join(prefix, strings.TrimPrefix(name, root+"/"))], err = fs.ReadFile(from, name)
		return err
	})
}

var notInNames = regexp.MustCompile(`[^a-z0-9]+`)

func nameFor(dir string) string {
	name := notInNames.ReplaceAllString(strings.ToLower(filepath.Base(dir)), "-")
	return cmp.Or(strings.Trim(name[:min(len(name), validation.DNS1123LabelMaxLength)], "-"), starterName)
}

//nolint:gosec // The user names the folder, and source files are for all to read.
func create(name string, content []byte) error {
	if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
		return err
	}
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if err != nil {
		return err
	}
	_, err = file.Write(content)
	return errors.Join(err, file.Close())
}
