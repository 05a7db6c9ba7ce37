package manifest

import (
	"maps"
	"os"
	"path/filepath"
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"
)

// Side is the paths of one side of a change, and what they hold.
type Side struct {
	Paths []string
	Inputs
}

// Earlier tells which old files are an earlier version of the inputs, and no mere stored objects.
type Earlier struct {
	Files sets.Set[string]
	// Mirrored says that some lie at the inputs' own paths, so they show all that the inputs were.
	Mirrored bool
}

// Has is false for an object that was read from a cluster, since it may never have been in the files.
func (e Earlier) Has(old *Object) bool { return e.Files.Has(old.File()) && old.GetUID() == "" }

// EarlierOf takes an old folder for an earlier version if an input folder has a file at the same path, and an
// old file if an input has its name. If the inputs are complete, so is any path that shares an object with them.
func EarlierOf(old, inputs Side, complete bool) Earlier {
	earlier, oldFiles, newFiles := Earlier{Files: sets.New[string]()}, old.files(), inputs.files()
	sharing := sets.New[string]()
	if complete {
		sharing = old.filesSharing(inputs.Inputs)
	}
	for _, oldPath := range old.Paths {
		had := filesBelow(oldPath, oldFiles)
		isWhole := sharing.HasAny(slices.Collect(maps.Values(had))...)
		for _, path := range inputs.Paths {
			for relative := range filesBelow(path, newFiles) {
				if file, same := had[relative]; same && file != Stdin {
					earlier.Files.Insert(file)
					earlier.Mirrored = true
					isWhole = isWhole || (isFolder(oldPath) && isFolder(path))
				}
			}
		}
		if isWhole {
			earlier.Files.Insert(slices.Collect(maps.Values(had))...)
		}
	}
	return earlier
}

// Ambiguous returns an old file with a Secret or a ConfigMap that whole
// folders or a pipe lack, and that would be deleted if they were complete. It is "" if there is none.
func (e Earlier) Ambiguous(old, inputs Side) string {
	if slices.ContainsFunc(inputs.Paths, func(path string) bool { return path != Stdin && !isFolder(path) }) {
		return ""
	}
	ifComplete, kept := EarlierOf(old, inputs, true), inputs.names()
	for _, object := range old.Objects {
		holdsKeys := object.GetKind() == "Secret" || object.GetKind() == "ConfigMap"
		if holdsKeys && ifComplete.Has(object) && !e.Has(object) && !kept.Has(nameOf(object)) {
			return object.File()
		}
	}
	return ""
}

func nameOf(object *Object) [2]string { return [2]string{object.GetKind(), object.GetName()} }

func (in *Inputs) names() sets.Set[[2]string] {
	names := sets.New[[2]string]()
	for _, object := range in.Objects {
		names.Insert(nameOf(object))
	}
	return names
}

// filesSharing returns those that hold an object of the same kind and name as one of others.
func (in *Inputs) filesSharing(others Inputs) sets.Set[string] {
	names, files := others.names(), sets.New[string]()
	for _, object := range in.Objects {
		if names.Has(nameOf(object)) {
			files.Insert(object.File())
		}
	}
	return files
}

func (in *Inputs) files() sets.Set[string] {
	files := sets.New[string]()
	for _, object := range in.Objects {
		files.Insert(object.File())
	}
	for _, problem := range in.Problems {
		if problem.Line > 0 {
			files.Insert(problem.File)
		}
	}
	return files
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// filesBelow returns those of files that path names, by their paths from there. A file itself goes by its base name.
func filesBelow(path string, files sets.Set[string]) map[string]string {
	if files.Has(path) {
		return map[string]string{filepath.Base(path): path}
	}
	below := map[string]string{}
	for file := range files {
		if relative, err := filepath.Rel(path, file); err == nil && filepath.IsLocal(relative) {
			below[relative] = file
		}
	}
	return below
}
