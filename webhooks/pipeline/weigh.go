package pipeline

import (
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"upfront.dev/upfront/internal/finding"
)

// Effect is what the findings of one rule of the catalog do, where the catalog enforces.
type Effect string

// The effects.
const (
	EffectEnforce Effect = "enforce"
	EffectWarn    Effect = "warn"
	EffectOff     Effect = "off"
)

// IgnoreAnnotation lists the rules of the catalog that an author does not want to hear of.
const IgnoreAnnotation = "upfront.dev/ignore"

// Ignored returns the rules in an object's IgnoreAnnotation.
func Ignored(object metav1.Object) []string {
	return strings.Fields(strings.ReplaceAll(object.GetAnnotations()[IgnoreAnnotation], ",", " "))
}

// Weigh gives findings the severity that follows from what may yet be applied, and from the admin's choices.
func (j *Judgment) Weigh(findings finding.List) finding.List {
	findings = slices.DeleteFunc(findings, func(f finding.Finding) bool {
		expected := f.Absent != nil && f.Absent.Expected
		return j.Guard.Effects[f.Rule] == EffectOff || (expected && j.Guard.Mode.Webhook.ServesCatalog())
	})
	for i := range findings {
		f, effect := &findings[i], j.Guard.Effects[findings[i].Rule]
		switch {
		case effect == EffectWarn:
			f.Severity = finding.Warning
		case effect == EffectEnforce:
			j.enforce(f)
		case f.Absent != nil && f.Severity == finding.Error:
			j.softenAbsence(f)
		}
	}
	return findings
}

// enforce leaves alone what a rule has softened for a reason, as it does for an author who awaits a Secret.
// GitOps tools dry-run a whole commit before they write any of it, so a dry-run cannot see what it brings.
func (j *Judgment) enforce(f *finding.Finding) {
	onlyWarns := j.Guard.onlyWarns(f.Rule)
	switch {
	case j.Review.DryRun && (onlyWarns || f.Absent != nil):
		f.Severity = finding.Warning
	case onlyWarns && (f.Absent == nil || !f.Absent.Excused):
		f.Severity = finding.Error
	}
}

// softenAbsence keeps an absence from refusing where a later write may mend it. A Policy's own rules see to that.
func (j *Judgment) softenAbsence(f *finding.Finding) {
	r := j.Review
	if !r.Complete && j.Guard.Mode.Webhook.ServesCatalog() {
		f.Severity = finding.Warning
	} else if r.MayWrite != nil && len(f.SubjectKeys) == 0 {
		if writer := r.MayWrite(f.Subject); writer != "" {
			f.Waive(writer + " may write it")
		}
	}
}

// silenceIgnored heeds the author's annotation, which counts only for the catalog.
func (j *Judgment) silenceIgnored(findings finding.List) {
	if len(findings) == 0 || !j.Guard.Mode.Webhook.ServesCatalog() {
		return
	}
	ignored := Ignored(j.Object)
	for i, f := range findings {
		if slices.Contains(ignored, f.Rule) && j.Guard.Waivable(f.Rule) {
			findings[i].Silence("its author has annotated it " + IgnoreAnnotation)
		}
	}
}
