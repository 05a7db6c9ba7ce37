package manifest

import (
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"upfront.dev/upfront/internal/language"
)

// part is the text of one document. Kubernetes' own splitter tells no positions, so this one follows its rules.
type part struct {
	file   string
	format language.Format
	text   string
	start  language.Position
	// list is the kind of the large List of which this is an item, if it is one.
	list schema.GroupVersionKind
}

func (p part) isItem() bool { return !p.list.Empty() }

func (p part) line(number int) string {
	for line := range strings.SplitSeq(p.text, "\n") {
		number--
		if number == 0 {
			return line
		}
	}
	return ""
}

// place turns a position in the part into one in its file.
func (p part) place(at language.Position) Place {
	if at.Line == 0 {
		at = language.Position{Line: 1, Column: 1}
	}
	if at.Line == 1 {
		at.Column += p.start.Column - 1
	}
	at.Line += p.start.Line - 1
	return Place{p.file, at}
}

// firstKey returns where a document starts, if that is with a plain key or as JSON.
func (p part) firstKey() (at language.Position, found bool) {
	if p.format == language.JSON {
		return at, true
	}
	for line := range strings.Lines(p.text) {
		content := strings.TrimLeft(line, " ")
		at = language.Position{Line: at.Line + 1, Column: 1 + len(line) - len(content)}
		if content == "" || strings.ContainsAny(line, "\r\u0085\u2028\u2029") {
			// YAML counts these as line breaks too.
			break
		}
		if content != "\n" && content[0] != '#' && line != separator+"\n" {
			return at, 'a' <= content[0] && content[0] <= 'z'
		}
	}
	return at, false
}

// cursor cuts a text into parts, and keeps count of lines and columns.
type cursor struct {
	file, text string
	offset     int
	at         language.Position
}

func (c *cursor) advance(to int) {
	passed := c.text[c.offset:to]
	if last := strings.LastIndexByte(passed, '\n'); last >= 0 {
		c.at = language.Position{Line: c.at.Line + strings.Count(passed, "\n"), Column: 1}
		passed = passed[last+1:]
	}
	c.at.Column += len(passed)
	c.offset = to
}

func (c *cursor) cut(format language.Format, to int) part {
	defer c.advance(to)
	return part{file: c.file, format: format, text: c.text[c.offset:to], start: c.at}
}

// jsonValues cuts out each value of a decoder that reads the text from the offset start.
func (c *cursor) jsonValues(decoder *json.Decoder, start int) iter.Seq[part] {
	return func(yield func(part) bool) {
		for value := (json.RawMessage{}); decoder.More() && decoder.Decode(&value) == nil; {
			end := start + int(decoder.InputOffset())
			c.advance(end - len(value))
			if !yield(c.cut(language.JSON, end)) {
				return
			}
		}
	}
}

// split reads JSON values for as long as there are any, and the rest as YAML.
func split(file, text string) iter.Seq[part] {
	return func(yield func(part) bool) {
		c := cursor{file: file, text: text, at: language.Position{Line: 1, Column: 1}}
		if strings.HasPrefix(strings.TrimSpace(text), "{") {
			values := 0
			for value := range c.jsonValues(json.NewDecoder(strings.NewReader(text)), 0) {
				values++
				if !yield(value) {
					return
				}
			}
			if strings.TrimSpace(text[c.offset:]) == "" {
				return
			}
			if values > 1 {
				yield(c.cut(language.JSON, len(text)))
				return
			}
		}
		end := c.offset
		for line := range strings.Lines(text[c.offset:]) {
			if strings.HasPrefix(line, separator) {
				if c.text[c.offset:end] == separator+"\n" {
					c.advance(end)
				} else if !yield(c.cut(language.YAML, end)) {
					return
				}
			}
			end += len(line)
		}
		yield(c.cut(language.YAML, end))
	}
}

const separator = "---"

func (p part) parse() (*language.Document, error) {
	firstLine, _, _ := strings.Cut(p.text, "\n")
	if strings.Contains(strings.TrimSpace(firstLine), "\r"+separator) {
		return nil, errors.New("its lines end in CR alone, so kubectl would not read all its documents; use LF or CRLF")
	}
	if rest, separates := strings.CutPrefix(firstLine, separator); separates {
		rest = strings.TrimSpace(rest)
		if rest != "" && rest[0] != '#' {
			return nil, errors.New("kubectl allows only a comment after --- on its line")
		}
		p.text = p.text[len(firstLine):]
	}
	if p.format == language.YAML && !strings.HasSuffix(p.text, "\n") {
		// kubectl ends the last line, which a block of text keeps.
		p.text += "\n"
	}
	parsed, err := language.ParseManifest(p.format, p.text)
	if err == nil && p.format == language.JSON {
		parsed.Value = wholeNumbers(parsed.Value)
	}
	return parsed, err
}

var templateAction = regexp.MustCompile(`^[^#"']*\{\{`)

// likelyCause names what the parser's message leaves out, such as white space at or just before a line.
func (p part) likelyCause(line int) string {
	for _, text := range []string{p.line(max(line, 1)), p.line(max(line-1, 1))} {
		switch {
		case strings.Contains(text, "\u00a0"):
			return "; replace the no-break space with a plain one"
		case strings.Contains(text, ": */") || strings.Contains(text, ": * "):
			return "; put quotes around a value that starts with *"
		case p.format == language.YAML && strings.HasPrefix(strings.TrimLeft(text, " "), "\t"):
			return "; indent with spaces, not tabs"
		}
	}
	if i := slices.IndexFunc(strings.Split(p.text, "\n"), templateAction.MatchString); i >= 0 {
		return fmt.Sprintf("; line %d looks like a template, so check what it renders to", p.start.Line+i)
	}
	return ""
}

// wholeNumbers turns 1.0 into 1, as kubectl does by encoding the object again.
func wholeNumbers(value any) any {
	switch node := value.(type) {
	case map[string]any:
		for key, item := range node {
			node[key] = wholeNumbers(item)
		}
	case []any:
		for i, item := range node {
			node[i] = wholeNumbers(item)
		}
	case float64:
		if whole := int64(node); float64(whole) == node {
			return whole
		}
	}
	return value
}
