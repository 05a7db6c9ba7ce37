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
		sharing = old.filesSharing(inputs.Objects)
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

// filesSharing returns those that hold an object of the same kind and name as one of others.
func (in *Inputs) filesSharing(others []*Object) sets.Set[string] {
	names, files := sets.New[[2]string](), sets.New[string]()
	for _, other := range others {
		names.Insert([2]string{other.GetKind(), other.GetName()})
	}
	for _, object := range in.Objects {
		if names.Has([2]string{object.GetKind(), object.GetName()}) {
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
