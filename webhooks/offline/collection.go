package offline

import (
	"maps"
	"math"
	"slices"
	"sort"
	"sync"

	"upfront.dev/upfront/policies/contract"
)

// fewEntries is how many objects a rule is shown in full. Showing each
// of N inputs all the others would take time that grows with the square of N.
const fewEntries = 16

// collection holds the entries of one kind in one namespace, or in all, in order.
type collection struct {
	entries []*entry
	// named is by nameOf.
	named            map[string][]*entry
	acrossNamespaces bool
	// holders lists for each value its first few holders.
	holders func() map[leaf][]*entry

	sharing sync.Once
	fact    *contract.Objects
	err     error
}

// leaf is a scalar at a path, whose list positions are left out.
type leaf struct {
	path  string
	value any
}

func newCollection(acrossNamespaces bool) *collection {
	c := &collection{named: map[string][]*entry{}, acrossNamespaces: acrossNamespaces}
	c.holders = sync.OnceValue(c.index)
	return c
}

// nameOf is "" for an object whose name will be generated.
func (c *collection) nameOf(e *entry) string {
	if name := e.object.GetName(); name == "" || !c.acrossNamespaces {
		return name
	}
	return e.object.GetNamespace() + "/" + e.object.GetName()
}

func (c *collection) add(e *entry) {
	c.entries = append(c.entries, e)
	if name := c.nameOf(e); name != "" {
		c.named[name] = append(c.named[name], e)
	}
}

// latest returns what is stored under name once the entries before an order have been applied, or nil.
func (c *collection) latest(name string, before int) *entry {
	for _, e := range slices.Backward(until(c.named[name], before)) {
		if !e.refused {
			return e
		}
	}
	return nil
}

func until(entries []*entry, order int) []*entry {
	return entries[:sort.Search(len(entries), func(i int) bool { return entries[i].order >= order })]
}

func within(entries []*entry, file *span) []*entry {
	return until(entries, file.end)[len(until(entries, file.start)):]
}

func (c *collection) holds(e *entry, before int) bool {
	if name := c.nameOf(e); name != "" {
		return c.latest(name, before) == e
	}
	return e.order < before && !e.refused
}

// all returns everything that is stored.
func (c *collection) all(before int) []*entry {
	return slices.DeleteFunc(slices.Clone(until(c.entries, before)), func(e *entry) bool { return !c.holds(e, before) })
}

// shared returns everything as one fact, which all inputs of other kinds get. Refusals made after the first call do not change it.
func (c *collection) shared(partial bool) (*contract.Objects, error) {
	c.sharing.Do(func() {
		c.fact, c.err = factOf(c.all(math.MaxInt))
		c.fact.Partial = partial
	})
	return c.fact, c.err
}

func factOf(entries []*entry) (*contract.Objects, error) {
	fact := &contract.Objects{Items: []map[string]any{}}
	for _, e := range entries {
		object, err := e.stored()
		if err != nil {
			return fact, err
		}
		fact.Items = append(fact.Items, object.Object)
	}
	return fact, nil
}

// around is all, if that is few. Otherwise it returns, for each of the subject's
// values, one other object with that value in that field: enough to find any clash.
func (c *collection) around(subject *entry, before int) []*entry {
	if len(until(c.entries, before)) <= fewEntries {
		return c.all(before)
	}
	found := map[*entry]bool{}
	visitLeaves("", subject.object.Object, func(l leaf) {
		for _, e := range c.holders()[l] {
			if sameName := c.nameOf(e) == c.nameOf(subject); (!sameName || e.object.GetName() == "") && c.holds(e, before) {
				found[e] = true
				return
			}
		}
	})
	return slices.SortedFunc(maps.Keys(found), func(a, b *entry) int { return a.order - b.order })
}

func (c *collection) index() map[leaf][]*entry {
	holders := map[leaf][]*entry{}
	for _, e := range c.entries {
		visitLeaves("", e.object.Object, func(l leaf) {
			if known := holders[l]; len(known) < fewEntries && !slices.Contains(known, e) {
				holders[l] = append(known, e)
			}
		})
	}
	return holders
}

func visitLeaves(path string, value any, visit func(leaf)) {
	switch node := value.(type) {
	case map[string]any:
		for key, item := range node {
			visitLeaves(path+"."+key, item, visit)
		}
	case []any:
		for _, item := range node {
			visitLeaves(path, item, visit)
		}
	default:
		visit(leaf{path, value})
	}
}
