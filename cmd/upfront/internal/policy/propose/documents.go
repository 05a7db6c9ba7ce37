package propose

import (
	"regexp"
	"strings"
)

var (
	namesFormat = regexp.MustCompile(`(?i)\b(toml|json|yaml)\b`)
	// saysFormat is surer than a mere mention, which may be of a log's format or of a file's name.
	saysFormat = regexp.MustCompile(`(?i)\b(in|as|is|valid|inline|raw) (toml|json|yaml)\b[^.]|\b(in|as) (toml|json|yaml)\.?$|` +
		`\b(toml|json|yaml)[- ](format|encoded|string|document|config)`)
	configName = regexp.MustCompile(`(?i)(config|configuration|settings|values|toml|json|yaml)$`)
	notText    = regexp.MustCompile(`(?i)\b(path|name|key|url) (of|to|in)\b|\bformat of\b`)
)

func (f *field) documents() []Guess {
	if f.schema.Type != "string" || len(f.schema.Enum) > 0 || f.schema.Pattern != "" || !configName.MatchString(f.name) || notText.MatchString(f.description) {
		return nil
	}
	var guess Guess
	if guess.Format = strings.ToLower(namesFormat.FindString(f.description + " " + configName.FindString(f.name))); guess.Format == "" {
		guess.Format, guess.Doubt = "yaml", "It may embed config, but nothing says in which format."
	} else if !saysFormat.MatchString(f.description) && !namesFormat.MatchString(configName.FindString(f.name)) {
		guess.Doubt = "Its description only mentions the format."
	}
	return []Guess{guess}
}
