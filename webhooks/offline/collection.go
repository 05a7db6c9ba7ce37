package offline

import (
	"math"
	"slices"
	"sort"
	"strings"
	"sync"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"upfront.dev/upfront/internal/fieldpath"
	"upfront.dev/upfront/internal/manifest"
	"upfront.dev/upfront/internal/parallel"
	"upfront.dev/upfront/policies/contract"
	"upfront.dev/upfront/webhooks/facts"
)

// collection holds the entries of one kind in one namespace, or in all, in order.
type collection struct {
	entries []*entry
	// named is by nameOf.
	named map[string][]*entry
	// namesakes is by the name alone.
	namesakes map[string][]*entry
	// variable are those with one in their name or namespace.
	variable         []*entry
	acrossNamespaces bool
	refusals         int

	mu sync.Mutex
	// lists are by the fields that were asked for.
	lists map[listKey]*list
	names []string
}

type listKey struct {
	fields         string
	whole, partial bool
}

// list has an item for each entry of a collection, whether it is admitted or not. So it is converted and indexed once.
type list struct {
	all *contract.Objects
	// latest is what another kind's input sees.
	latest *contract.Objects
}

// anywhere is the order before which all entries stand. For it, those that are refused count too.
const anywhere = math.MaxInt

func newCollection(acrossNamespaces bool) *collection {
	return &collection{
		named: map[string][]*entry{}, namesakes: map[string][]*entry{},
		acrossNamespaces: acrossNamespaces, lists: map[listKey]*list{},
	}
}

// nameOf is "" for an object whose name will be generated.
func (c *collection) nameOf(object metav1.Object) string {
	if name := object.GetName(); name == "" || !c.acrossNamespaces {
		return name
	}
	return object.GetNamespace() + "/" + object.GetName()
}

func (c *collection) add(e *entry) {
	c.entries = append(c.entries, e)
	if strings.Contains(e.object.GetNamespace()+e.object.GetName(), "${") {
		c.variable = append(c.variable, e)
	}
	if name := c.nameOf(e.object); name != "" {
		c.named[name] = append(c.named[name], e)
		c.namesakes[e.object.GetName()] = append(c.namesakes[e.object.GetName()], e)
	}
}

// writtenNames returns some of the entries' names, as they were before a generator gave them a hash.
func (c *collection) writtenNames() []string {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, e := range c.entries[len(c.names):min(len(c.entries), maxFound)] {
		c.names = append(c.names, manifest.WithoutHashes(e.object.GetName()))
	}
	return c.names
}

// latest returns what is stored under name once the entries before an order have been applied, or nil.
func (c *collection) latest(name string, before int) *entry {
	for _, e := range slices.Backward(until(c.named[name], before)) {
		if !e.refused || before == anywhere {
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

// holds reports whether e is stored once the entries before an order have been applied.
func (c *collection) holds(e *entry, before int) bool {
	if len(c.named) < len(c.entries) && c.nameOf(e.object) != "" {
		return c.latest(c.nameOf(e.object), before) == e
	}
	return before == anywhere || (e.order < before && !e.refused)
}

// listFor needs the lock.
func (c *collection) listFor(need contract.ObjectsNeed, partial bool) *list {
	key := listKey{fieldpath.Key(need.Fields...), need.Fields == nil, partial}
	if c.lists[key] == nil {
		// The other workers are soon waiting for this list.
		items := make([]map[string]any, len(c.entries))
		parallel.Each(len(items), func(i int) { items[i] = need.Project(c.entries[i].stored()) })
		c.lists[key] = &list{all: &contract.Objects{Items: items, Partial: partial}}
	}
	return c.lists[key]
}

// list returns what need asks for of the objects that are stored once the entries before an order have been applied.
func (c *collection) list(need contract.ObjectsNeed, before int, partial bool) *contract.Objects {
	if len(c.entries) == 0 {
		return &contract.Objects{Items: []map[string]any{}, Partial: partial, Narrowed: need.Narrows()}
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	l := c.listFor(need, partial)
	isWhole := before == anywhere && !need.Narrows()
	if isWhole && l.latest != nil {
		return l.latest
	}
	var positions []int
	if need.Narrows() {
		positions = facts.Select(l.all, need)
	} else {
		for i := range until(c.entries, before) {
			positions = append(positions, i)
		}
	}
	positions = slices.DeleteFunc(positions, func(i int) bool { return !c.holds(c.entries[i], before) })
	fact := l.all.Subset(positions)
	fact.Narrowed = need.Narrows()
	if isWhole {
		l.latest = fact
	}
	return fact
}
