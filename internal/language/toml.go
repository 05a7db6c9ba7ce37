package language

import (
	"errors"
	"regexp"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"

	"upfront.dev/upfront/internal/fieldpath"
)

// TOML is read as version 1.1, unless the dialect is 1.0.
const TOML Format = "toml"

var tomlLanguage = &Language{
	Format:     TOML,
	Title:      "TOML",
	Extensions: []string{"toml"},
	Dialects:   []string{"1.1", "1.0"},
	limits:     tomlLimits,
	parse:      parseTOML,
}

// go-toml's time is quadratic in the keys of one table.
var tomlLimits = limits{bytes: 256 << 10, values: 2_000, depth: 100, paths: 512 << 10}

func parseTOML(text, dialect string) (*Document, error) {
	data := []byte(text)
	survey := tomlSurvey{budget: &budget{limits: tomlLimits}, lines: indexLines(text)}
	root, err := survey.document(data)
	if err != nil {
		return nil, err
	}
	value := map[string]any{}
	if err := toml.Unmarshal(data, &value); err != nil {
		return nil, tomlError(err)
	}
	if dialect == "1.0" {
		err = checkTOML10(text)
	}
	return &Document{Value: value, places: func() *place { return root }}, err
}

// quotedText matches the parts of go-toml's messages that repeat the input.
var quotedText = regexp.MustCompile(`(?s)( but got|:)? U\+[0-9A-F]{4,}( '.')?|: strconv\..*`)

func tomlError(err error) *SyntaxError {
	syntax := &SyntaxError{Message: quotedText.ReplaceAllString(strings.ReplaceAll(err.Error(), "toml: ", ""), "")}
	if decode, ok := errors.AsType[*toml.DecodeError](err); ok {
		syntax.Line, syntax.Column = decode.Position()
	}
	return syntax
}

// tomlSurvey finds positions and enforces the limits in linear time, before
// the decoder runs. It leaves syntax errors to the decoder.
type tomlSurvey struct {
	budget *budget
	lines  lineStarts
}

func (s tomlSurvey) document(data []byte) (*place, error) {
	var parser unstable.Parser
	parser.Reset(data)
	root := &place{}
	table := root
	for parser.NextExpression() {
		var err error
		node := parser.Expression()
		if node.Kind == unstable.KeyValue {
			err = s.keyValue(table, node)
		} else {
			table, err = s.header(root, node)
		}
		if err != nil {
			return nil, err
		}
	}
	return root, nil
}

func (s tomlSurvey) header(root *place, node *unstable.Node) (*place, error) {
	table, at, err := s.dottedKey(root, node)
	if err != nil || node.Kind != unstable.ArrayTable {
		return table, err
	}
	table = table.appendItem(at)
	return table, s.budget.spend(table.depth)
}

func (s tomlSurvey) keyValue(table *place, node *unstable.Node) error {
	key, _, err := s.dottedKey(table, node)
	if err != nil {
		return err
	}
	return s.value(key, node.Value())
}

func (s tomlSurvey) dottedKey(from *place, node *unstable.Node) (*place, Position, error) {
	var at Position
	for parts := node.Key(); parts.Next(); {
		// A key that passes through an array of tables means its last table.
		if from.items > 0 {
			from = from.children[fieldpath.Step{Index: from.items - 1, IsIndex: true}]
		}
		step := fieldpath.Step{Key: string(parts.Node().Data)}
		at = s.lines.position(int(parts.Node().Raw.Offset))
		_, seen := from.children[step]
		from = from.child(step, at)
		if seen {
			continue
		}
		if err := s.budget.spend(from.depth); err != nil {
			return nil, at, err
		}
	}
	return from, at, nil
}

func (s tomlSurvey) value(parent *place, node *unstable.Node) error {
	for children := node.Children(); children.Next(); {
		var err error
		if node.Kind == unstable.InlineTable {
			err = s.keyValue(parent, children.Node())
		} else {
			err = s.item(parent, children.Node())
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (s tomlSurvey) item(array *place, node *unstable.Node) error {
	at := array.at
	if node.Raw.Length > 0 {
		at = s.lines.position(int(node.Raw.Offset))
	}
	item := array.appendItem(at)
	if err := s.budget.spend(item.depth); err != nil {
		return err
	}
	return s.value(item, node)
}

var (
	// tomlToken is a string, a comment, a mark or a bare word of a text that is known to be TOML.
	tomlToken = regexp.MustCompile(`(?s)"""(?:\\.|[^\\])*?"{3,5}|` + `'{3}.*?'{3,5}|` +
		`"(?:\\.|[^"\\])*"|'[^']*'|#[^\n]*|[][{},\n]|[^][{},\s"'#=]+`)
	newEscape = regexp.MustCompile(`(?s)^"(?:\\[^ex]|[^\\])*\\[ex]`)
	shortTime = regexp.MustCompile(`^(\d{4}-\d\d-\d\d[Tt])?\d\d:\d\d($|[^:])`)
)

// checkTOML10 finds the first thing in valid TOML that version 1.1 has added. go-toml has no switch for that.
func checkTOML10(text string) error {
	var open []string
	previous := ""
	for _, span := range tomlToken.FindAllStringIndex(text, -1) {
		token := text[span[0]:span[1]]
		var added string
		switch {
		case token == "}" && previous == ",":
			added = "a comma at the end of an inline table"
		case token == "{" || token == "[":
			open = append(open, token)
		case token == "}" || token == "]":
			open = open[:max(len(open)-1, 0)]
		case token == "\n" && len(open) > 0 && open[len(open)-1] == "{":
			added = "a line break in an inline table"
		case strings.HasPrefix(token, `"`) && newEscape.MatchString(token):
			added = `the escape \e or \x`
		case shortTime.MatchString(token):
			added = "a time without seconds"
		}
		if added != "" {
			return errorAt(text, span[0], added+" needs TOML 1.1, and this is read as 1.0")
		}
		previous = token
	}
	return nil
}
