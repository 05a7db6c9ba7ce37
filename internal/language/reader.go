package language

import (
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	yamlnodes "go.yaml.in/yaml/v3"
)

// Reader says how a text is read.
type Reader struct {
	Format Format
	// Version may be TOML10, for a program that does not read TOML 1.1.
	Version string
	// Base64 is the padded standard encoding, in which line breaks are ignored.
	Base64 bool
	// SyntaxOnly gives a document without a value. YAML may then hold several documents, tags of its own, and values that JSON lacks.
	SyntaxOnly bool
}

// The versions of TOML.
const (
	TOML10 = "1.0"
	TOML11 = "1.1"
)

// Read is Parse with the reader's options.
func (r Reader) Read(text string) (parsed *Document, err error) {
	if r.Version != "" && (r.Format != TOML || (r.Version != TOML10 && r.Version != TOML11)) {
		return nil, fmt.Errorf("%s has no version %q; only toml has %s and %s", r.Format, r.Version, TOML10, TOML11)
	}
	if r.Base64 {
		decoded, err := base64.StdEncoding.DecodeString(text)
		if at, corrupt := errors.AsType[base64.CorruptInputError](err); corrupt {
			return nil, &SyntaxError{Message: fmt.Sprintf("not padded standard base64 (at character %d)", at+1)}
		}
		text = string(decoded)
	}
	if r.SyntaxOnly && r.Format == YAML {
		err = checkYAML(text)
	} else if r.SyntaxOnly && r.Format == JSON && json.Valid([]byte(text)) {
		// It may have a number that Go cannot hold.
		err = nil
	} else if parsed, err = Parse(r.Format, text); err == nil && r.Version == TOML10 {
		err = checkTOML10(text)
	}
	switch {
	case err != nil:
		return nil, err
	case r.SyntaxOnly:
		return &Document{places: func() *place { return &place{} }}, nil
	}
	return parsed, nil
}

var yaml12 = regexp.MustCompile(`(?m)^%YAML +1\.2`)

// checkYAML expands no alias.
func checkYAML(text string) error {
	if len(text) > yamlLimits.bytes {
		return &LimitError{yamlLimits.bytes, "bytes"}
	}
	if yamlMarks(text) > yamlLimits.values {
		return &LimitError{yamlLimits.values, "keys, list items and commas"}
	}
	// The parser reads the syntax of YAML 1.2, but not its directive.
	for decoder := yamlnodes.NewDecoder(strings.NewReader(yaml12.ReplaceAllString(text, "%YAML 1.1"))); ; {
		if err := decoder.Decode(&yamlnodes.Node{}); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			syntax := yamlError(err)
			// The parser names no line for a fault in the first.
			if syntax.Line == 0 && strings.Count(strings.TrimSpace(text), "\n") == 0 {
				syntax.Position = Position{Line: 1, Column: 1}
			}
			return syntax
		}
	}
}
