// Package policyfolder keeps a Policy as a folder: a manifest without modules, and Rego files that OPA can test.
package policyfolder

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/encoding"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"upfront.dev/upfront/internal/finding"
	"upfront.dev/upfront/internal/language"
	"upfront.dev/upfront/internal/manifest"
	"upfront.dev/upfront/policies"
	"upfront.dev/upfront/webhooks/guards"
)

// The names that are special in a folder.
const (
	ManifestFile = "policy.yaml"
	LibraryDir   = "lib"
)

// maxRegoSize is the API server's limit on a request.
const maxRegoSize = 3 << 20

// Folder is a policy folder that has been read.
type Folder struct {
	// Policy is the manifest with the Rego files as its modules.
	Policy *manifest.Object
	// Notes name the files that OPA would load and that the Policy goes without.
	Notes []string

	dir     string
	modules map[string]string
	size    int64
}

// Read reads the folder dir, apart from hidden files and the copy of the library.
func Read(dir string) (*Folder, error) {
	policy, err := readManifest(dir)
	if err != nil {
		return nil, err
	}
	f := &Folder{Policy: policy, dir: dir, modules: map[string]string{}}
	if err := fs.WalkDir(os.DirFS(dir), ".", f.visit); err != nil {
		return nil, fmt.Errorf("%s: %w", dir, err)
	}
	if len(f.modules) == 0 {
		spec, _ := policy.Object["spec"].(map[string]any)
		declares := func(field string) bool { return spec[field] != nil }
		if !slices.ContainsFunc([]string{"references", "documents", "pods", "selectors"}, declares) {
			return nil, fmt.Errorf("%s has no .rego file outside lib/, and its policy.yaml declares nothing", dir)
		}
		return f, nil
	}
	if err := unstructured.SetNestedStringMap(policy.Object, f.modules, "spec", "modules"); err != nil {
		return nil, fmt.Errorf("%s: spec must be an object", policy.File())
	}
	return f, nil
}

// Of returns the folder whose manifest object is, if it is one.
func Of(object *manifest.Object) (folder *Folder, found bool) {
	if object.GroupVersionKind() != guards.PolicyKind || filepath.Base(object.File()) != ManifestFile {
		return nil, false
	}
	folder, err := Read(filepath.Dir(object.File()))
	return folder, err == nil
}

func readManifest(dir string) (*manifest.Object, error) {
	name := filepath.Join(dir, ManifestFile)
	if info, err := os.Stat(dir); err == nil && !info.IsDir() {
		return nil, fmt.Errorf("%s is not a folder; give a Policy manifest to check as an input", dir)
	}
	if _, err := manifest.Regular(name); errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s does not exist; `upfront policy init` starts a policy folder", name)
	} else if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	found := manifest.Read([]string{name}, nil)
	if len(found.Problems) > 0 {
		return nil, errors.New(found.Problems[0].String())
	}
	if len(found.Objects) != 1 || found.Objects[0].GroupVersionKind() != guards.PolicyKind {
		return nil, fmt.Errorf("%s must hold one Policy of %s, and nothing else", name, guards.PolicyKind.GroupVersion())
	}
	if modules, _, _ := unstructured.NestedFieldNoCopy(found.Objects[0].Object, "spec", "modules"); modules != nil {
		return nil, fmt.Errorf("%s has spec.modules, which the folder's .rego files would replace; remove it", name)
	}
	return found.Objects[0], nil
}

func (f *Folder) visit(name string, entry fs.DirEntry, err error) error {
	if err != nil || name == "." || name == ManifestFile {
		return err
	}
	hidden := strings.HasPrefix(entry.Name(), ".")
	file := filepath.Join(f.dir, name)
	switch {
	case hidden && entry.IsDir():
		return fs.SkipDir
	case hidden || entry.IsDir():
	case path.Ext(name) == ".rego":
		text, err := f.readModule(file)
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		if !strings.HasPrefix(name, LibraryDir+"/") {
			f.modules[name] = text
		} else if builtin, _ := policies.Files.ReadFile(name); string(builtin) != text {
			f.Notes = append(f.Notes, file+" is left out, and differs from upfront's own library, which is used instead")
		}
	case slices.Contains([]string{".json", ".yaml", ".yml"}, path.Ext(name)):
		f.Notes = append(f.Notes,
			file+" is left out: a Policy holds no data files, so put data in spec.parameters or in Rego")
	}
	return nil
}

// readModule gives the same text whichever system saved the file.
func (f *Folder) readModule(file string) (string, error) {
	size, err := manifest.Regular(file)
	if err != nil {
		return "", err
	}
	f.size += size
	if f.size > maxRegoSize {
		return "", fmt.Errorf("takes the folder past %d MiB of Rego, which no cluster would store", maxRegoSize>>20)
	}
	// Replacing what is not UTF-8 would change a rule's strings unseen.
	text, err := manifest.ReadText(file, encoding.UTF8Validator)
	// To OPA, a comment that ends in CR alone runs on over the rules below it.
	return strings.ReplaceAll(text, "\r", "\n"), err
}

// Locate returns the place in a Rego file of a finding on the Policy, if that is where it lies.
func (f *Folder) Locate(fault finding.Finding) (place manifest.Place, inModule bool) {
	if p := fault.Path; len(p) == 3 && p[0].Key == "spec" && p[1].Key == "modules" {
		at := language.Position{Line: fault.Line, Column: max(fault.Column, 1)}
		return manifest.Place{File: filepath.Join(f.dir, p[2].Key), Position: at}, true
	}
	return place, false
}
