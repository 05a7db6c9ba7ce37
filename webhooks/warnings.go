package webhooks

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	"upfront.dev/upfront/internal/finding"
	"upfront.dev/upfront/webhooks/pipeline"
)

// The API server takes 4,096 characters of warnings for a whole request, from all
// its sources. Past that it cuts each warning to 256, and drops those that still do not fit.
const (
	uncutWarning = 256
	// verdictBudget is shared by the webhooks that judge a request, and defaultsBudget is for one that only sets defaults.
	verdictBudget  = 3500
	defaultsBudget = 500
)

// warningShare is what one webhook may spend on a request, so that the others' warnings arrive too.
func (h *handler) warningShare(router pipeline.Router, kind schema.GroupVersionKind, namespace string) int {
	if _, err := router.Route(pipeline.WebhookValidate, kind, namespace); err == nil {
		// A built-in kind's webhook answers for the policies too.
		return verdictBudget
	}
	webhooks := 0
	if h.admission.InUse != nil && kind.Group == "" {
		webhooks++
	}
	routed := []pipeline.Webhook{pipeline.WebhookPolicyEnforce, pipeline.WebhookPolicyWarn, pipeline.WebhookCatalog}
	for _, webhook := range routed {
		if guards, _ := router.Route(webhook, kind, namespace); len(guards) > 0 {
			webhooks++
		}
	}
	return verdictBudget / max(webhooks, 1)
}

// warningsOn spares most replies, which have no warning, the wording of their object's name.
func warningsOn(object *unstructured.Unstructured, findings finding.List, budget int) []string {
	if len(findings) == 0 {
		return nil
	}
	return warnings(label(object.GetKind(), nameOf(object)), findings, budget)
}

// warnings words as many findings as fit in budget, and counts the others. Spare room goes to the long ones.
// Each names its object, since kubectl and Helm print warnings without one.
func warnings(object string, findings finding.List, budget int) (lines []string) {
	const more = "%s: and %d more warnings"
	budget -= len(fmt.Sprintf(more, object, len(findings)))
	var firsts, rests []string
	for _, f := range findings {
		first, rest := splitWarning(object, f)
		if rest != "" {
			rest = object + ": " + rest
		}
		if len(first) > budget {
			break
		}
		firsts, rests = append(firsts, first), append(rests, rest)
		budget -= len(first)
	}
	for i, rest := range rests {
		lines = append(lines, firsts[i])
		if rest != "" && len(rest) <= budget {
			lines = append(lines, rest)
			budget -= len(rest)
		}
	}
	if left := len(findings) - len(firsts); left > 0 {
		lines = append(lines, fmt.Sprintf(more, object, left))
	}
	return lines
}

// label is an object's kind and name, short enough to leave room for a finding.
func label(kind, name string) string {
	const room = 60
	text := []rune(outgoing(fmt.Sprintf("%s %q", kind, name)))
	if len(text) > room {
		// Generated names differ at their ends.
		return string(text[:room*2/3]) + ellipsis + string(text[len(text)-room/3+len(ellipsis):])
	}
	return string(text)
}

// splitWarning returns a line that the API server never cuts, with field, fix and rule, and what had no room in it.
func splitWarning(object string, f finding.Finding) (first, rest string) {
	whole := object + ": " + outgoing(f.String())
	if utf8.RuneCountInString(whole) <= uncutWarning {
		return whole, ""
	}
	const placeRoom, messageRoom, ruleRoom = 80, 40, 128
	rule, _ := cutWords(outgoing(f.Rule), ruleRoom)
	message, hint := outgoing(f.Problem()), outgoing(f.Hint)
	// The end of a path says most.
	place := []rune(outgoing(f.Place()))
	room := uncutWarning - utf8.RuneCountInString(object+rule) - len(": : ;  []")
	limit := max(min(placeRoom, room/2), room-2*messageRoom-utf8.RuneCountInString(hint))
	if len(place) > limit {
		place = append([]rune(ellipsis), place[len(place)-limit+len(ellipsis):]...)
	}
	room -= len(place)

	hint, hintRest := cutWords(hint, max(room-min(messageRoom, utf8.RuneCountInString(message)), room/2))
	message, rest = cutWords(message, room-utf8.RuneCountInString(hint))
	if hint != "" {
		message += "; " + hint
	}
	if rest != "" && hintRest != "" {
		rest += "; "
	}
	return fmt.Sprintf("%s: %s: %s [%s]", object, string(place), message, rule), rest + hintRest
}

// notChecked admits a request, and says why it has no verdict.
func notChecked(reason string) admission.Response {
	const rule = " [" + finding.RuleNotChecked + "]"
	first, rest := cutWords(outgoing(reason), uncutWarning-len(rule))
	response := admission.Allowed("").WithWarnings(first + rule)
	rest, _ = cutWords(rest, defaultsBudget)
	if rest != "" {
		response = response.WithWarnings(rest)
	}
	return response
}

const ellipsis = "..."

// cutWords cuts text to room characters, between words if it can, and marks both sides of the cut.
func cutWords(text string, room int) (head, rest string) {
	runes := []rune(text)
	if len(runes) <= room {
		return text, ""
	}
	head = string(runes[:room-len(ellipsis)])
	if space := strings.LastIndexByte(head, ' '); space > len(head)/2 {
		head = head[:space+1]
	}
	return head + ellipsis, ellipsis + " " + text[len(head):]
}
