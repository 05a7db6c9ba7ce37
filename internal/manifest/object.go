package manifest

import (
	"encoding/base64"
	"errors"
	"iter"
	"slices"
	"strings"
	"unicode/utf8"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"upfront.dev/upfront/internal/fieldpath"
	"upfront.dev/upfront/internal/language"
	"upfront.dev/upfront/internal/parallel"
)

// Object is an object as its file has it. Only its apiVersion and kind are known to be sound.
type Object struct {
	*unstructured.Unstructured

	part   part
	parsed *language.Document
	// root is the object's path in its document, which may be a List.
	root fieldpath.Path
	// origin, if set, is the place of all its fields.
	origin *Place
}

// Derived returns an object that no file has as it is, and that was made of what stands at origin.
func Derived(content *unstructured.Unstructured, origin Place) *Object {
	return &Object{Unstructured: content, part: part{file: origin.File}, origin: &origin}
}

// File is the name of the object's file.
func (o *Object) File() string { return o.part.file }

const notAnObject = "not a Kubernetes object: it has no "

// parseParts calls prepare on each part first. It works in batches, to hold little more than what it has found.
func (in *Inputs) parseParts(parts iter.Seq[part], prepare func(*part)) {
	const batchSize = 1024
	var batch []part
	flush := func() {
		found := make([]Inputs, len(batch))
		parallel.Each(len(batch), func(i int) { found[i].parsePart(batch[i]) })
		for _, one := range found {
			in.Objects = append(in.Objects, one.Objects...)
			in.Problems = append(in.Problems, one.Problems...)
		}
		batch = batch[:0]
	}
	for p := range parts {
		prepare(&p)
		batch = append(batch, p)
		if len(batch) == batchSize {
			flush()
		}
	}
	flush()
}

func (in *Inputs) parsePart(p part) {
	if len(p.text) > largeDocument && in.parseLarge(p) {
		return
	}
	parsed, err := p.parse()
	if err != nil {
		problem := Problem{Place: p.place(language.Position{}), Message: err.Error()}
		if syntax, ok := errors.AsType[*language.SyntaxError](err); ok {
			problem.Place = p.place(syntax.Position)
			format := strings.ToUpper(string(p.format))
			problem.Message = "not valid " + format + ": " + syntax.Message + p.likelyCause(syntax.Line)
		}
		in.Problems = append(in.Problems, problem)
	} else if parsed.Value != nil || p.isItem() {
		in.add(Object{part: p, parsed: parsed}, parsed.Value, itemKind(p.list))
	}
}

// add takes an object, or the items of a list. Those of a typed list may leave their kind implied.
func (in *Inputs) add(o Object, value any, implied schema.GroupVersionKind) {
	content, isObject := value.(map[string]any)
	o.Unstructured = &unstructured.Unstructured{Object: content}
	untyped := content["apiVersion"] == nil && content["kind"] == nil
	if untyped && isObject && implied.Kind != "" {
		o.SetGroupVersionKind(implied)
	}
	kind := o.GroupVersionKind()
	if kind.Kind == "" || kind.Version == "" {
		lacks := "apiVersion, such as v1 or GROUP/VERSION"
		if o.GetKind() == "" {
			lacks = "kind"
		}
		for _, key := range []string{"apiversion", "ApiVersion", "APIVersion", "Kind"} {
			if !untyped && content[key] != nil && strings.EqualFold(key, strings.Split(lacks, ",")[0]) {
				lacks += "; correct the letter case of " + key
			}
		}
		in.Problems = append(in.Problems, Problem{
			Place: o.Locate(nil, language.Position{}), NotKubernetes: untyped && len(o.root) == 0 && !o.part.isItem(),
			Message: notAnObject + lacks,
		})
		return
	}
	// Like kubectl, this knows a list by its items.
	items, isList := content["items"].([]any)
	if !isList && (content["items"] != nil || !strings.HasSuffix(kind.Kind, "List") || o.GetName() != "") {
		in.Objects = append(in.Objects, &o)
		return
	}
	for i, item := range items {
		in.add(Object{part: o.part, parsed: o.parsed, root: o.root.Child("items").At(i)}, item, itemKind(kind))
	}
}

func itemKind(list schema.GroupVersionKind) schema.GroupVersionKind {
	return list.GroupVersion().WithKind(strings.TrimSuffix(list.Kind, "List"))
}

// Locate returns the place of a field, or else of its nearest parent. If inner is a position
// in the text that the field holds, and the file has that text line by line, it returns that place.
func (o *Object) Locate(field fieldpath.Path, inner language.Position) Place {
	if o.origin != nil {
		return *o.origin
	}
	path := slices.Concat(o.root, field)
	if len(path) == 0 {
		// Every object is asked this, and finding any other place takes a second parse.
		if at, found := o.part.firstKey(); found {
			return o.part.place(at)
		}
	}
	if at, found := o.inBlock(path, inner); found {
		return o.part.place(at)
	}
	return o.part.place(o.parsed.Position(path))
}

func (o *Object) inBlock(path fieldpath.Path, inner language.Position) (at language.Position, found bool) {
	opening := o.parsed.Block(path)
	if opening == 0 || inner.Line <= 0 {
		return at, false
	}
	value, _ := path.Lookup(o.parsed.Value)
	text, _ := value.(string)
	if _, err := base64.StdEncoding.DecodeString(text); err == nil {
		// The position is in the decoded text.
		return at, false
	}
	lines := strings.Split(strings.TrimSuffix(text, "\n"), "\n")
	// A parser may point past the last line.
	inner.Line = min(inner.Line, len(lines))
	line := lines[inner.Line-1]
	indent, matches := strings.CutSuffix(o.part.line(opening+inner.Line), line)
	// Parsers count bytes, and editors characters.
	before := line[:min(max(inner.Column-1, 0), len(line))]
	column := len(indent) + utf8.RuneCountInString(before) + 1
	return language.Position{Line: opening + inner.Line, Column: column}, matches
}
