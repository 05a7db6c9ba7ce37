package manifest

import (
	"strings"

	"upfront.dev/upfront/internal/language"
)

// Repeat is a top-level key that a document has twice, so that its first value is lost.
type Repeat struct {
	Key           string
	First, Second Place
}

// Repeats returns those of the object's document. Of a List's items, only the first has any.
func (o *Object) Repeats() (repeats []Repeat) {
	isLaterItem := len(o.root) > 0 && o.root[len(o.root)-1].Index > 0
	if o.parsed == nil || o.part.format != language.YAML || isLaterItem {
		return nil
	}
	// Most documents have a line for each key, which spares a second parse.
	if keys, _ := o.parsed.Value.(map[string]any); outermostLines(o.part.text) <= len(keys) {
		return nil
	}
	for _, r := range language.RepeatedTopKeys(o.part.text) {
		repeats = append(repeats, Repeat{r.Key, o.part.place(r.First), o.part.place(r.Second)})
	}
	return repeats
}

// outermostLines counts those that may begin with a top-level key.
func outermostLines(text string) (count int) {
	margin := -1
	for line := range strings.Lines(text) {
		content := strings.TrimLeft(line, " ")
		indent := len(line) - len(content)
		if content == "" || strings.ContainsRune("#-\n", rune(content[0])) {
			continue
		}
		if margin < 0 {
			margin = indent
		}
		if indent <= margin {
			count++
		}
	}
	return count
}
