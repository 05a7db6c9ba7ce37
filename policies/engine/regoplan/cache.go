package regoplan

import (
	"maps"
	"slices"

	"github.com/open-policy-agent/opa/v1/ast"
)

// Cache keeps the values of rules from one evaluation to the next, for queries of one Compiler that
// have the same input. Its zero value is empty. It is not safe for concurrent use.
type Cache struct {
	data   *ast.Term
	values []ruleValue
	// constants are the rules that read no input, and have been computed since the last ShareConstants.
	constants []*function
	// large has the first large value of each hash that has been an argument or a key. The cached rules rest on them.
	large map[int]*ast.Term
}

// ruleValue is unknown if rule is nil. A known rule without a value is undefined.
type ruleValue struct {
	rule  *function
	value *ast.Term
}

// constant is the value of a rule that reads no input. data is nil unless the rule reads that.
type constant struct{ data, value *ast.Term }

// Without returns a cache for an input that differs from the present one only in one of its top-level fields.
func (c *Cache) Without(field string) Cache {
	values := slices.Clone(c.values)
	for i, known := range values {
		if known.rule != nil && known.rule.reads.hasField(field) {
			values[i] = ruleValue{}
		}
	}
	return Cache{data: c.data, values: values, large: maps.Clone(c.large)}
}

// ShareConstants gives all later evaluations the values of the rules that read no input. They are
// then held for as long as the queries, so it is for the caller to say whether they are small enough.
func (c *Cache) ShareConstants() {
	for _, rule := range c.constants {
		shared := &constant{value: c.values[rule.slot].value}
		if rule.reads.data {
			shared.data = c.data
		}
		rule.constant.Store(shared)
	}
	c.constants = nil
}

// firstLike returns the first large value that has come with the hash of this one.
func (c *Cache) firstLike(value *ast.Term) *ast.Term {
	if c.large == nil {
		c.large = map[int]*ast.Term{}
	}
	if c.large[value.Hash()] == nil {
		c.large[value.Hash()] = value
	}
	return c.large[value.Hash()]
}

func (c *Cache) prepare(data *ast.Term, rules int) {
	if c.data != data {
		*c = Cache{data: data}
	}
	if missing := rules - len(c.values); missing > 0 {
		c.values = append(c.values, make([]ruleValue, missing)...)
	}
}

// reads is what a function's result depends on, besides its arguments.
type reads struct {
	data       bool
	wholeInput bool
	fields     []string
}

func (r *reads) hasInput() bool { return r.wholeInput || len(r.fields) > 0 }

func (r *reads) hasField(name string) bool { return r.wholeInput || slices.Contains(r.fields, name) }

func (r *reads) addField(name string) {
	if !r.hasField(name) {
		r.fields = append(r.fields, name)
	}
}

func (r *reads) add(other reads) {
	r.data = r.data || other.data
	r.wholeInput = r.wholeInput || other.wholeInput
	for _, name := range other.fields {
		r.addField(name)
	}
}

const (
	callCacheSize = 256
	maxCachedArgs = 4
)

// callCache has recent results of functions. Its size is fixed: a call displaces an earlier one at its place.
type callCache struct {
	entries [callCacheSize]cachedCall
	// used has the places that are filled. Most evaluations fill few, and clearing all would take longer than they do.
	used []*cachedCall
}

type cachedCall struct {
	fn     *function
	args   [maxCachedArgs]*ast.Term
	result *ast.Term
}

// find returns the place for a call, and whether the call is there.
func (c *callCache) find(fn *function, args []*ast.Term) (entry *cachedCall, found bool) {
	hash := fn.seed
	for _, arg := range args {
		hash = hash*31 + uint(arg.Hash())
	}
	entry = &c.entries[hash%callCacheSize]
	return entry, entry.fn == fn && slices.EqualFunc(entry.args[:len(args)], args, (*ast.Term).Equal)
}

func (c *callCache) store(entry *cachedCall, fn *function, args []*ast.Term, result *ast.Term) {
	if entry.fn == nil {
		c.used = append(c.used, entry)
	}
	entry.fn, entry.result = fn, result
	copy(entry.args[:], args)
}

func (c *callCache) reset() {
	for _, entry := range c.used {
		*entry = cachedCall{}
	}
	c.used = c.used[:0]
}
