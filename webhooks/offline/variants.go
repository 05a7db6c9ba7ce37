package offline

import (
	"path/filepath"
	"slices"
	"strings"
)

// Several files may hold the same object, as variants for different environments. Their paths tell which belong together.

// nearest returns the entries of the file that is most like subject's, and whether another file is as much so.
func nearest(subject *entry, entries []*entry, likeness func(a, b []string) int) (chosen []*entry, tied bool) {
	if len(entries) == 0 || entries[0].file == entries[len(entries)-1].file {
		return entries, false
	}
	var best *span
	own, most := steps(subject), -1
	for _, e := range entries {
		if score := likeness(own, steps(e)); e.file != best && score >= most {
			best, most, tied = e.file, score, score == most
		}
	}
	return within(entries, best), tied
}

func steps(e *entry) []string {
	return strings.Split(filepath.Clean(e.source.File()), string(filepath.Separator))
}

// sameFolders suits files of one tree, and sameEnding a file and its earlier version in another.
func sameFolders(a, b []string) (shared int) {
	for shared < min(len(a), len(b)) && a[shared] == b[shared] {
		shared++
	}
	return shared
}

func sameEnding(a, b []string) int {
	a, b = slices.Clone(a), slices.Clone(b)
	slices.Reverse(a)
	slices.Reverse(b)
	return sameFolders(a, b)
}
