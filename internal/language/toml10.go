package language

import (
	"regexp"
	"strings"
)

var (
	// tomlToken is a string, a comment, a mark or a bare word of a text that is known to be TOML.
	tomlToken = regexp.MustCompile(`(?s)"""(?:\\.|[^\\])*?"{3,5}|` + `'{3}.*?'{3,5}|"(?:\\.|[^"\\])*"|'[^']*'|#[^\n]*|[][{},\n]|[^][{},\s"'#=]+`)
	newEscape = regexp.MustCompile(`(?s)^"(?:\\[^ex]|[^\\])*\\[ex]`)
	shortTime = regexp.MustCompile(`^(\d{4}-\d\d-\d\d[Tt])?\d\d:\d\d($|[^:])`)
)

// checkTOML10 finds the first thing in valid TOML that version 1.1 has added. go-toml has no switch for that.
func checkTOML10(text string) error {
	var open []string
	previous := ""
	for _, span := range tomlToken.FindAllStringIndex(text, -1) {
		token, added := text[span[0]:span[1]], ""
		switch inTable := len(open) > 0 && open[len(open)-1] == "{"; {
		case token == "}" && previous == ",":
			added = "a comma at the end of an inline table"
		case token == "{" || token == "[":
			open = append(open, token)
		case token == "}" || token == "]":
			open = open[:max(len(open)-1, 0)]
		case token == "\n" && inTable:
			added = "a line break in an inline table"
		case strings.HasPrefix(token, `"`) && newEscape.MatchString(token):
			added = `the escape \e or \x`
		case shortTime.MatchString(token):
			added = "a time without seconds"
		}
		if added != "" {
			return &SyntaxError{indexLines(text).position(span[0]), added + " needs TOML 1.1, and this is read as 1.0"}
		}
		previous = token
	}
	return nil
}
