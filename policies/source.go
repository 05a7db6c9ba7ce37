// Package policies embeds upfront's own Rego, and the library that all policies share.
package policies

import (
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"upfront.dev/upfront/policies/engine"
)

// Files holds lib/, the built-in kinds in kinds/, the entries of catalog/, and upfront/ for upfront's own kinds.
//
//go:embed lib kinds upfront catalog/*.yaml catalog/*/*.yaml catalog/*/*.rego
var Files embed.FS

// A module that imports data.lib whole gets all of it. Starting with a literal makes the search many times as fast.
var libraryReference = regexp.MustCompile(`data\.lib\b(?:\.(\w+))?`)

// Folders returns those that have Rego, apart from the library.
func Folders() (folders []string) {
	files, _ := fs.Glob(Files, "*/*/*.rego") // The pattern is well formed.
	for _, file := range files {
		if !strings.HasPrefix(file, "lib/") {
			folders = append(folders, path.Dir(file))
		}
	}
	return slices.Compact(folders)
}

// Source reads a folder of policies/ as `opa test policies` does, with the libraries that it uses.
func Source(folder string) (engine.Source, error) {
	source := engine.Source{Modules: map[string]string{}, Data: map[string]any{}, Trusted: true}
	// A folder that has no such file yet is only slower to compile.
	source.Precompiled, _ = Generated.ReadFile(path.Join("plans", PlanFile(folder)))
	err := load(&source, folder)
	return source, err
}

// Generated has what `make generate` has worked out ahead of time, such as the plan of each folder.
//
//go:embed plans
var Generated embed.FS

// PlanFile names a folder's file in plans.
func PlanFile(folder string) string { return strings.ReplaceAll(folder, "/", "-") + ".plan.gz" }

// AddLibraries adds to source the libraries that text refers to. One that does not exist is for the compiler to report.
func AddLibraries(source *engine.Source, text string) error {
	for _, match := range libraryReference.FindAllStringSubmatch(text, -1) {
		if err := load(source, path.Join("lib", match[1])); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

func load(source *engine.Source, folder string) error {
	return fs.WalkDir(Files, folder, func(name string, entry fs.DirEntry, err error) error {
		_, loaded := source.Modules[name]
		if err != nil || loaded || entry.IsDir() || strings.HasSuffix(name, "_test.rego") || path.Ext(name) == ".yaml" {
			return err
		}
		content, err := Files.ReadFile(name)
		if err != nil {
			return err
		}
		if path.Base(name) == "data.json" {
			var value any
			if err := json.Unmarshal(content, &value); err != nil {
				return fmt.Errorf("%s: %w", name, err)
			}
			return unstructured.SetNestedField(source.Data, value, strings.Split(path.Dir(name), "/")...)
		}
		source.Modules[name] = string(content)
		return AddLibraries(source, string(content))
	})
}

// Compile returns the policy in a folder, with its parameters.
func Compile(folder string, parameters map[string]any) (*engine.Policy, error) {
	source, err := Source(folder)
	if err != nil {
		return nil, err
	}
	source.Parameters = parameters
	policy, err := engine.Compile(source)
	if err != nil {
		return nil, fmt.Errorf("compiling policies/%s: %w", folder, err)
	}
	return policy, nil
}
