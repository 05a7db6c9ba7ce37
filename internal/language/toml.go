package language

import (
	"cmp"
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
	survey := tomlSurvey{budget: budget{limits: tomlLimits}, lines: indexLines(text)}
	root := survey.document(data)
	if survey.err != nil {
		return nil, survey.err
	}
	value := map[string]any{}
	if err := toml.Unmarshal(data, &value); err != nil {
		return nil, tomlError(err)
	}
	parsed := &Document{Value: value, places: func() *place { return root }}
	if dialect == "1.0" {
		return parsed, checkTOML10(text)
	}
	return parsed, nil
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
	budget budget
	lines  lineStarts
	// err is the limit that has ended the survey.
	err error
}

func (s *tomlSurvey) document(data []byte) *place {
	var parser unstable.Parser
	parser.Reset(data)
	root := &place{}
	table := root
	for s.err == nil && parser.NextExpression() {
		node := parser.Expression()
		switch node.Kind {
		case unstable.KeyValue:
			s.keyValue(table, node)
		case unstable.ArrayTable:
			table = s.item(s.dottedKey(root, node))
		default:
			table, _ = s.dottedKey(root, node)
		}
	}
	return root
}

func (s *tomlSurvey) dottedKey(from *place, node *unstable.Node) (key *place, at Position) {
	for parts := node.Key(); s.err == nil && parts.Next(); {
		// A key that passes through an array of tables means its last table.
		if from.items > 0 {
			from = from.children[fieldpath.Step{Index: from.items - 1, IsIndex: true}]
		}
		step := fieldpath.Step{Key: string(parts.Node().Data)}
		at = s.lines.position(int(parts.Node().Raw.Offset))
		if from.children[step] == nil {
			s.err = s.budget.spend(from.depth + 1)
		}
		from = from.child(step, at)
	}
	return from, at
}

func (s *tomlSurvey) keyValue(table *place, node *unstable.Node) {
	key, _ := s.dottedKey(table, node)
	s.value(key, node.Value())
}

func (s *tomlSurvey) value(parent *place, node *unstable.Node) {
	for children := node.Children(); s.err == nil && children.Next(); {
		child := children.Node()
		switch {
		case node.Kind == unstable.InlineTable:
			s.keyValue(parent, child)
		case child.Raw.Length > 0:
			s.value(s.item(parent, s.lines.position(int(child.Raw.Offset))), child)
		default:
			s.value(s.item(parent, parent.at), child)
		}
	}
}

func (s *tomlSurvey) item(array *place, at Position) *place {
	s.err = cmp.Or(s.err, s.budget.spend(array.depth+1))
	return array.appendItem(at)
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
