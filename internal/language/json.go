package language

import (
	"encoding/json"
	"regexp"
	"strings"
	"sync"

	kjson "sigs.k8s.io/json"

	"upfront.dev/upfront/internal/fieldpath"
)

// JSON is read as the API server does: keys in exact case, the last duplicate wins.
const JSON Format = "json"

var jsonLanguage = &Language{
	Format:     JSON,
	Title:      "JSON",
	Extensions: []string{"json"},
	limits:     jsonLimits,
	parse:      parseJSON,
	check:      checkJSON,
}

// A document may carry whole CRDs.
var jsonLimits = limits{bytes: 1536 << 10, values: 100_000, depth: 100, paths: 16 << 20}

// checkJSON allows a number that Go cannot hold.
func checkJSON(text, dialect string) (err error) {
	if !json.Valid([]byte(text)) {
		_, err = parseJSON(text, dialect)
	}
	return err
}

func parseJSON(text, _ string) (*Document, error) {
	if err := measureJSON(text, &budget{limits: jsonLimits}); err != nil {
		return nil, err
	}
	return decodeJSON(text)
}

func decodeJSON(text string) (*Document, error) {
	var value any
	repeats, err := kjson.UnmarshalStrict([]byte(text), &value, kjson.DisallowDuplicateFields)
	if err != nil {
		return nil, jsonError(text, err)
	}
	places := sync.OnceValue(func() *place { return jsonPlaces(text) })
	return &Document{Value: value, RepeatsKeys: len(repeats) > 0, places: places}, nil
}

// measureJSON counts by punctuation, which is far cheaper than decoding.
func measureJSON(text string, budget *budget) error {
	depth, inString := 0, false
	for i := 0; i < len(text); i++ {
		c := text[i]
		switch {
		case inString && c == '\\':
			i++
		case c == '"':
			inString = !inString
		case inString:
		case c == '}' || c == ']':
			depth--
		case c == '{' || c == '[':
			depth++
			fallthrough
		case c == ',':
			if err := budget.spend(depth); err != nil {
				return err
			}
		}
	}
	return nil
}

var quotedCharacter = regexp.MustCompile(`^invalid character '.+?' `)

func jsonError(text string, err error) *SyntaxError {
	isSyntax, offset := kjson.SyntaxErrorOffset(err)
	if !isSyntax {
		return &SyntaxError{Message: "a number is out of range"}
	}
	return errorAt(text, max(int(offset)-1, 0), quotedCharacter.ReplaceAllString(err.Error(), "invalid character "))
}

// jsonPlaces walks text, which is known to be valid.
func jsonPlaces(text string) *place {
	decoder := json.NewDecoder(strings.NewReader(text))
	lines := indexLines(text)
	next := func() Position {
		rest := strings.TrimLeft(text[decoder.InputOffset():], " \t\r\n,:")
		return lines.position(len(text) - len(rest))
	}
	var walk func(*place)
	walk = func(parent *place) {
		opening, _ := decoder.Token()
		if _, nests := opening.(json.Delim); !nests {
			return
		}
		for decoder.More() {
			at := next()
			if opening == json.Delim('[') {
				walk(parent.appendItem(at))
				continue
			}
			token, _ := decoder.Token()
			name, _ := token.(string)
			delete(parent.children, fieldpath.Step{Key: name})
			walk(parent.child(fieldpath.Step{Key: name}, at))
		}
		_, _ = decoder.Token()
	}
	root := &place{}
	walk(root)
	return root
}
