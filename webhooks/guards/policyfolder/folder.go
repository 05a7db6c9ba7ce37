// Package policyfolder keeps a Policy as a folder: a manifest without modules, and Rego files that OPA can test.
package policyfolder

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	kyaml "sigs.k8s.io/yaml"

	"upfront.dev/upfront/api/upfront/v1alpha1"
	"upfront.dev/upfront/internal/finding"
	"upfront.dev/upfront/internal/language"
	"upfront.dev/upfront/internal/manifest"
	"upfront.dev/upfront/policies"
	"upfront.dev/upfront/webhooks/guards"
	"upfront.dev/upfront/webhooks/guards/catalog"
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

// Pack writes a Policy as YAML.
func Pack(out io.Writer, policy *manifest.Object) error {
	content := policy.DeepCopy().Object
	if modules, _, _ := unstructured.NestedStringMap(content, "spec", "modules"); len(modules) > 0 {
		content["spec"].(map[string]any)["modules"] = asBlocks(modules) //nolint:forcetypeassert // It has a field.
	}
	return encode(out, content)
}

// PackWithRole writes the ClusterRole that a Policy needs, and then the Policy, which must have been admitted.
func PackWithRole(out io.Writer, settings guards.Settings, object *manifest.Object) error {
	var policy v1alpha1.Policy
	if err := runtime.DefaultUnstructuredConverter.FromUnstructured(object.Object, &policy); err != nil {
		return err
	}
	text, err := kyaml.Marshal(settings.Role(&policy))
	if err != nil {
		return err
	}
	fmt.Fprintf(out, "%s---\n", text)
	return Pack(out, object)
}

// Show writes an entry of the catalog as a Policy. Its comments stay, since they give the reasons.
func Show(out io.Writer, entry *catalog.Entry) error {
	text, err := policies.Files.ReadFile(path.Join(entry.Folder(), ManifestFile))
	if err != nil {
		return err
	}
	var reads []string
	for _, read := range entry.Reads {
		reads = append(reads, read.GroupVersionKind().GroupKind().String())
	}
	if len(reads) > 0 {
		const annotations = "  annotations:\n"
		listed := fmt.Sprintf("%s    %s: %s\n", annotations, catalog.ReadsAnnotation, strings.Join(reads, ", "))
		text = bytes.Replace(text, []byte(annotations), []byte(listed), 1)
	}
	source, err := entry.Source()
	if err != nil {
		return err
	}
	modules := map[string]string{}
	for name, module := range source.Modules {
		if own, isOwn := strings.CutPrefix(name, entry.Folder()+"/"); isOwn {
			modules[own] = module
		}
	}
	if len(modules) > 0 {
		// An entry's manifest ends in its spec.
		var more bytes.Buffer
		if err := encode(&more, map[string]any{"spec": map[string]any{"modules": asBlocks(modules)}}); err != nil {
			return err
		}
		text = append(text, bytes.TrimPrefix(more.Bytes(), []byte("spec:\n"))...)
	}
	_, err = out.Write(text)
	return err
}

// asBlocks returns modules as blocks of text that a reviewer can read.
func asBlocks(modules map[string]string) map[string]*yaml.Node {
	blocks := map[string]*yaml.Node{}
	for name, text := range modules {
		blocks[name] = &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: text, Style: yaml.LiteralStyle}
		if strings.IndexFunc(text, unicode.IsSpace) == 0 {
			// The encoder's blocks do not keep leading white space.
			blocks[name].Style = yaml.DoubleQuotedStyle
		}
	}
	return blocks
}

func encode(out io.Writer, object map[string]any) error {
	encoder := yaml.NewEncoder(out)
	encoder.SetIndent(2)
	return errors.Join(encoder.Encode(object), encoder.Close())
}
