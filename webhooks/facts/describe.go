package facts

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"upfront.dev/upfront/policies/contract"
)

// Describe words each need with its fact, in order. It gives no value of a document or of an object.
func (s *Set) Describe(names *strings.Replacer) (lines []string) {
	for id, need := range s.asked {
		asked, fact := fmt.Sprint(need), "unknown"
		switch id.category {
		case "documents":
			if asked = "the document at " + need.(contract.DocumentNeed).Field().String(); s.Documents[id.name] != nil {
				fact = map[bool]string{true: "it parses", false: "it does not parse"}[s.Documents[id.name].Error == nil]
			}
		case "objects":
			if objects := s.Objects[id.name]; objects != nil {
				fact = fmt.Sprintf("%d found", len(objects.Items))
			}
		case "secrets":
			fact = asJSON(s.Secrets[id.name])
		case "configmaps":
			fact = asJSON(s.ConfigMaps[id.name])
		case "kinds":
			fact = asJSON(s.Kinds[id.name])
		default:
			fact = asJSON(s.Access[id.name])
		}
		lines = append(lines, fmt.Sprintf("needs.%s[%s], %s: %s", id.category, names.Replace(id.name), asked, fact))
	}
	slices.Sort(lines)
	return lines
}

func asJSON[F any](fact *F) string {
	if fact == nil {
		return "unknown"
	}
	text, _ := json.Marshal(fact) // Facts are plain.
	return string(text)
}
