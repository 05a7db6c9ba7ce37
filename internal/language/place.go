package language

import (
	"sort"

	"upfront.dev/upfront/internal/fieldpath"
)

// place is a tree of positions in the shape of a document's value.
type place struct {
	at       Position
	depth    int
	children map[fieldpath.Step]*place
	// items counts the elements of a list.
	items int
	// block is the line that opens a YAML literal block.
	block int
}

// child returns the place of step, which is at if step is new.
func (p *place) child(step fieldpath.Step, at Position) *place {
	if known, found := p.children[step]; found {
		return known
	}
	if p.children == nil {
		p.children = map[fieldpath.Step]*place{}
	}
	p.children[step] = &place{at: at, depth: p.depth + 1}
	return p.children[step]
}

func (p *place) appendItem(at Position) *place {
	p.items++
	return p.child(fieldpath.Step{Index: p.items - 1, IsIndex: true}, at)
}

// lineStarts turns byte offsets into positions.
type lineStarts []int

func indexLines(text string) lineStarts {
	starts := lineStarts{0}
	for i := range len(text) {
		if text[i] == '\n' {
			starts = append(starts, i+1)
		}
	}
	return starts
}

func (s lineStarts) position(offset int) Position {
	line := sort.SearchInts(s, offset+1)
	return Position{Line: line, Column: offset - s[line-1] + 1}
}
