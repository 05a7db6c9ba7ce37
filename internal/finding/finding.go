// Package finding describes what is wrong with an object.
package finding

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"upfront.dev/upfront/internal/fieldpath"
)

// Severity says whether a finding refuses.
type Severity string

// The severities.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
	// Silenced is that of a finding which somebody has chosen not to hear. Only reports list it.
	Silenced Severity = "silenced"
)

// Finding is one fault: its rule, its place and its fix.
type Finding struct {
	Rule     string
	Severity Severity
	// Path is the field of the object.
	Path fieldpath.Path
	// Key, Line and Column lie inside the document that the field embeds.
	Key          fieldpath.Path
	Line, Column int
	Message      string
	Hint         string
	// Subject is the other object that it tells of, if any, and SubjectKeys are the keys that it wants there.
	Subject     Subject
	SubjectKeys []string
	// Absent is set if the subject does not exist.
	Absent *Absence
	// Waiver is why an error only warns, or why the finding is silenced.
	Waiver  string
	Unknown Unknown
	// Cause is the API server's own words, in a finding of a rehearsal.
	Cause string
	// Private, if set, replaces Hint for whoever may see it.
	Private *Private
	// Value is what the author wrote there, and Anchor is Path and Key with list
	// items known by their names. Ratcheting compares them; nothing prints them.
	Value  any
	Anchor string
	// Unenforced marks a warning that would be an error if its guard enforced.
	Unenforced bool
	// Excepted marks a warning that is an error but for a PolicyException.
	Excepted bool

	err error
}

// NewError returns a finding that refuses.
func NewError(rule string, path fieldpath.Path, message, hint string) Finding {
	return Finding{Rule: rule, Severity: Error, Path: path, Message: message, Hint: hint}
}

// NewWarning returns a finding that only warns.
func NewWarning(rule string, path fieldpath.Path, message, hint string) Finding {
	return Finding{Rule: rule, Severity: Warning, Path: path, Message: message, Hint: hint}
}

// Subject names an object.
type Subject struct {
	Kind      string `json:"kind"`
	Namespace string `json:"namespace,omitempty"`
	Name      string `json:"name"`
}

// Absence is what more is known of a subject that does not exist.
type Absence struct {
	APIVersion string `json:"apiVersion"`
	// Instead has the other kinds that the author may have meant.
	Instead []metav1.TypeMeta `json:"instead"`
	// Expected says that a known writer is about to make it.
	Expected bool `json:"expected"`
	// Excused says that it must refuse nothing, since its author awaits it or its writers could not be read.
	Excused bool `json:"excused"`
}

// Silence keeps the finding from all but reports, unless reason is empty.
func (f *Finding) Silence(reason string) {
	if reason != "" {
		f.Severity, f.Waiver = Silenced, reason
	}
}

// Waive turns an error into a warning, unless reason is empty.
func (f *Finding) Waive(reason string) {
	if reason != "" && f.Severity == Error {
		f.Severity = Warning
		f.Waiver = reason
	}
}

// Problem is the message with its waiver.
func (f Finding) Problem() string {
	if f.Waiver == "" {
		return f.Message
	}
	return f.Message + " (admitted since " + f.Waiver + ")"
}

// Text is the finding without its place.
func (f Finding) Text() string {
	text := f.Problem()
	if f.Hint != "" {
		text += "; " + f.Hint
	}
	return Printable(fmt.Sprintf("%s [%s]", text, f.Rule))
}

// Place is the field, with the line inside its document.
func (f Finding) Place() string {
	place := cmp.Or(f.Path.String(), "(object)")
	if f.Line > 0 {
		place += ", line " + strconv.Itoa(f.Line)
	}
	return place
}

// String is the finding on one line.
func (f Finding) String() string { return f.Place() + ": " + f.Text() }

// Printable escapes whatever could end a line or steer a terminal.
func Printable(text string) string {
	if !strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' }) {
		return text
	}
	var out strings.Builder
	for _, r := range text {
		if unicode.IsGraphic(r) {
			out.WriteRune(r)
		} else {
			out.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		}
	}
	return out.String()
}

var patternSuffix = regexp.MustCompile(`(?s) \((e\.g\.|regex used).*`)

// WithoutPattern cuts the examples and the regular expression that end Kubernetes' messages about names.
func WithoutPattern(message string) string { return patternSuffix.ReplaceAllString(message, "") }

// List is a verdict: the object is refused if any finding is an error.
type List []Finding

// Refuses reports whether any finding is an error.
func (l List) Refuses() bool {
	return slices.ContainsFunc(l, func(f Finding) bool { return f.Severity == Error })
}

// Only returns the findings of one severity.
func (l List) Only(severity Severity) List {
	return slices.DeleteFunc(slices.Clone(l), func(f Finding) bool { return f.Severity != severity })
}

// Heard returns the findings that are not silenced.
func (l List) Heard() List {
	return slices.DeleteFunc(slices.Clone(l), func(f Finding) bool { return f.Severity == Silenced })
}

// Sorted orders the findings by place, errors first, and drops repeats.
func (l List) Sorted() List {
	slices.SortFunc(l, compare)
	return slices.CompactFunc(l, func(a, b Finding) bool { return compare(a, b) == 0 })
}

func compare(a, b Finding) int {
	return cmp.Or(
		cmp.Compare(a.Severity, b.Severity),
		slices.CompareFunc(a.Path, b.Path, compareSteps),
		cmp.Compare(a.Line, b.Line),
		slices.CompareFunc(a.Key, b.Key, compareSteps),
		cmp.Compare(a.Rule, b.Rule),
		cmp.Compare(a.Message, b.Message),
		cmp.Compare(a.Waiver, b.Waiver),
	)
}

func compareSteps(a, b fieldpath.Step) int {
	return cmp.Or(cmp.Compare(a.Key, b.Key), cmp.Compare(a.Index, b.Index))
}

// Private is a better hint that may tell what a Secret or a ConfigMap holds, such as the name of a key.
// Nothing prints it. It is seen only once it has taken the place of the finding's hint.
type Private struct {
	Hint string
	// Suggested is the word that Hint suggests, if it suggests one.
	Suggested string
	// Holders are the Secrets and ConfigMaps that Hint tells of.
	Holders []Subject
	// Granted says that the requester may know what all of them hold.
	Granted bool
}

// Publish makes the private hint the one that everybody sees.
func (f *Finding) Publish() {
	f.Hint, f.Private = f.Private.Hint, nil
}

// ForRequester returns the findings with the private hints that were granted. It is only for the reply to a request.
func (l List) ForRequester() List {
	told := slices.Clone(l)
	for i, f := range told {
		if f.Private != nil && f.Private.Granted {
			told[i].Publish()
		}
	}
	return told
}

// Unknown says why a finding of the rule not-checked could not tell more. It is empty for any other finding.
type Unknown string

const (
	// NotInInputs is a fact that only a cluster could give.
	NotInInputs Unknown = "not-in-inputs"
	// ReadFailed is a read or an evaluation that has failed.
	ReadFailed Unknown = "failed"
	// Unsupported is a check that cannot be made for this object.
	Unsupported Unknown = "unsupported"
	// NotFetched is a part of a build that would have to be fetched or run.
	NotFetched Unknown = "not-fetched"
)

// NotChecked returns the warning that something was left unchecked.
func NotChecked(path fieldpath.Path, what, hint string) Finding {
	f := NewWarning(RuleNotChecked, path, "not checked: "+what, hint)
	f.Unknown = Unsupported
	return f
}

// NeedsCluster is NotChecked for what the inputs do not tell.
func NeedsCluster(path fieldpath.Path, what string) Finding {
	f := NotChecked(path, what, "the inputs do not tell, but --cluster would")
	f.Unknown = NotInInputs
	return f
}

// NotBuilt is NotChecked for what a build has done without.
func NotBuilt(what string) Finding {
	f := NotChecked(nil, what, "to check that too, pipe in your own build of it")
	f.Unknown = NotFetched
	return f
}

// IsNote is true for what was not checked though nothing has failed. It is no fault of the inputs.
func (f Finding) IsNote() bool {
	return f.Unknown != "" && f.Unknown != ReadFailed && f.Severity != Error
}

// Skipped is NotChecked for a failure that even a guard which fails closed can do without.
func Skipped(path fieldpath.Path, what string, cause error) Finding {
	f := NotChecked(path, what+": "+cause.Error(), "tell the cluster's admin if that persists")
	f.Unknown = ReadFailed
	return f
}

// Failed is NotChecked for a failure that leaves the verdict incomplete. List.Err returns it.
func Failed(path fieldpath.Path, what string, cause error) Finding {
	f := Skipped(path, what, cause)
	f.err = cause
	return f
}

// Err returns the first cause for which the verdict is incomplete, or nil.
func (l List) Err() error {
	if i := slices.IndexFunc(l, func(f Finding) bool { return f.err != nil }); i >= 0 {
		return l[i].err
	}
	return nil
}
