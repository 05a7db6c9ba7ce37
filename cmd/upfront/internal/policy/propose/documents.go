package propose

import (
	"regexp"
	"strings"

	"upfront.dev/upfront/api/upfront/v1alpha1"
	"upfront.dev/upfront/internal/language"
)

var (
	// format matches the name of any language that config is written in.
	format      = "(" + strings.Join(language.TreeFormats(), "|") + ")"
	namesFormat = regexp.MustCompile(`(?i)\b` + format + `\b`)
	// saysFormat is surer than a mere mention, which may be of a log's format or of a file's name.
	saysFormat = regexp.MustCompile(`(?i)\b(in|as|is|valid|inline|raw) ` + format + `\b[^.]|` +
		`\b(in|as) ` + format + `\.?$|\b` + format + `[- ](format|encoded|string|document|config)`)
	configName = regexp.MustCompile(`(?i)(config|configuration|settings|values|` + format + `)$`)
	notText    = regexp.MustCompile(`(?i)\b(path|name|key|url) (of|to|in)\b|\bformat of\b`)
)

func (f *field) documents() []guess {
	isFreeText := f.schema.Type == "string" && len(f.schema.Enum) == 0 && f.schema.Pattern == ""
	suffix := configName.FindString(f.name)
	if !isFreeText || suffix == "" || notText.MatchString(f.description) {
		return nil
	}
	g := guess{Reference: v1alpha1.Reference{Declaration: f.declaration()}}
	g.Format = strings.ToLower(namesFormat.FindString(f.description + " " + suffix))
	if g.Format == "" {
		g.Format = string(language.YAML)
		g.doubt = "It may embed config, but nothing says in which format."
	} else if !saysFormat.MatchString(f.description) && !namesFormat.MatchString(suffix) {
		g.doubt = "Its description only mentions the format."
	}
	return []guess{g}
}
