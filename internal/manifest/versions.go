package manifest

import (
	"os"
	"path/filepath"

	"k8s.io/apimachinery/pkg/util/sets"
)

// EarlierVersions returns the files of old that are an earlier version of the inputs, and no mere stored objects.
// An old folder is one if an input folder has a file at the same path, and an old file if an input has its name.
func EarlierVersions(oldPaths []string, old Inputs, paths []string, inputs Inputs) sets.Set[string] {
	earlier, oldFiles, newFiles := sets.New[string](), old.files(), inputs.files()
	for _, oldPath := range oldPaths {
		had := filesBelow(oldPath, oldFiles)
		for _, path := range paths {
			has := filesBelow(path, newFiles)
			isMirror := isFolder(oldPath) && isFolder(path) && sets.KeySet(had).HasAny(sets.KeySet(has).UnsortedList()...)
			for relative, file := range had {
				if _, same := has[relative]; same || isMirror {
					earlier.Insert(file)
				}
			}
		}
	}
	return earlier.Delete(Stdin)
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
