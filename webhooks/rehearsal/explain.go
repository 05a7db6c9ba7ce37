package rehearsal

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"upfront.dev/upfront/internal/child"
	"upfront.dev/upfront/internal/fieldpath"
	"upfront.dev/upfront/internal/finding"
)

// subject is the object that was tried.
type subject struct {
	label string
	// locate returns the author's field for a field of the object.
	locate func(field fieldpath.Path) fieldpath.Path
	// ignores, if set, reports whether a rejection needs no finding.
	ignores func(rejection error) bool
}

// subject describes c, or an object whose fields lie within c, as a pod's do in its template.
func (p Plan) subject(c child.Child, label string, within fieldpath.Path) subject {
	locate := func(field fieldpath.Path) fieldpath.Path { return p.origin(c, slices.Concat(within, field)) }
	return subject{label: label, locate: locate}
}

// objectPrefix starts a Forbidden message, with a generated name that differs each time.
var objectPrefix = regexp.MustCompile(`^\S+ "[^"]*" is forbidden: `)

// noRoom also matches a quota so new that its usage has not been counted.
var noRoom = regexp.MustCompile(`^(exceeded quota|status unknown for quota):`)

// limitRangeWords are those of the LimitRanger plugin.
var limitRangeWords = regexp.MustCompile(`\b(m(in|ax)imum \S+ usage|max limit to request ratio) per \w+ is `)

// IsOfLimitRange reports whether a finding is a rejection by a LimitRange.
func IsOfLimitRange(f finding.Finding) bool { return limitRangeWords.MatchString(f.Cause) }

// explain turns the API server's answer into findings. An answer that says
// nothing about the object, such as a time-out, stays an error.
func (s subject) explain(err error) (finding.List, error) {
	if err == nil {
		return nil, nil
	}
	if joined, isJoined := err.(interface{ Unwrap() []error }); isJoined {
		return s.explainEach(joined.Unwrap())
	}
	if !IsRejection(err) {
		return nil, fmt.Errorf("rehearsing %s: %w", s.label, err)
	}
	failure, _ := errors.AsType[*apierrors.StatusError](err)
	status := failure.ErrStatus
	if s.ignores != nil && s.ignores(err) {
		return nil, nil
	}
	reason := objectPrefix.ReplaceAllString(status.Message, "")
	causes := []metav1.StatusCause{{Message: strings.ReplaceAll(reason, "\n  ", " ")}}
	if status.Details != nil && len(status.Details.Causes) > 0 && apierrors.IsInvalid(err) {
		causes = status.Details.Causes
	}

	var findings finding.List
	for _, cause := range causes {
		field := fieldpath.Parse(cause.Field, nil)
		f := finding.Finding{
			Rule: finding.RuleInvalidChild, Severity: finding.Error, Path: s.locate(field),
			Cause: shorten(finding.WithoutPattern(cause.Message)), Hint: "correct the field",
		}
		f.Message = s.label + " would be rejected: " + f.Cause
		if len(field) > 0 && field[len(field)-1] != f.Path[len(f.Path)-1] {
			f.Hint = "correct what becomes its " + cause.Field
		}
		// Admission plugins give no reason code, so their words are all there is.
		switch {
		case apierrors.IsForbidden(err) && noRoom.MatchString(cause.Message):
			f.Rule, f.Severity, f.Hint = finding.RuleQuotaFull, finding.Warning, "raise the quota, or ask for less"
		case apierrors.IsForbidden(err) && strings.HasPrefix(cause.Message, "violates PodSecurity"):
			f.Rule, f.Hint = finding.RulePodSecurity, "change these settings, or use another namespace"
		}
		findings = append(findings, f)
	}
	return findings, nil
}

// explainEach is for a server that does not stop at its first rejection.
func (s subject) explainEach(errs []error) (all finding.List, _ error) {
	for _, err := range errs {
		findings, err := s.explain(err)
		if err != nil {
			return nil, err
		}
		all = append(all, findings...)
	}
	return all, nil
}

// IsRejection reports whether err is the API server's word on an object, and not a failure to get one.
func IsRejection(err error) bool {
	failure, answered := errors.AsType[*apierrors.StatusError](err)
	return answered && rejects(failure.ErrStatus)
}

func rejects(status metav1.Status) bool {
	switch status.Code {
	case http.StatusBadRequest, http.StatusForbidden, http.StatusUnprocessableEntity, http.StatusRequestEntityTooLarge:
		return true
	}
	// Server-side apply answers a repeated list key or an unknown field with a bare 500.
	return strings.HasPrefix(status.Message, "failed to create typed patch object")
}

// shorten keeps both ends of a message that spells out a whole struct.
func shorten(message string) string {
	const keep = 400
	if runes := []rune(message); len(runes) > 2*keep {
		return string(runes[:keep]) + " ... " + string(runes[len(runes)-keep:])
	}
	return message
}

// origin returns the author's field for a field of c, as deep as the author wrote.
func (p Plan) origin(c child.Child, inChild fieldpath.Path) fieldpath.Path {
	for depth := len(inChild); depth > 0; depth-- {
		if field, found := c.Origins[inChild[:depth].String()]; found {
			origin := fieldpath.Parse(field, p.Authored)
			written, _ := origin.Lookup(p.Authored)
			return slices.Concat(origin, inChild[depth:].Existing(written))
		}
	}
	if _, named := c.Origins[""]; !named && slices.Equal(inChild, fieldpath.New("metadata", "name")) {
		return inChild
	}
	return fieldpath.Parse(cmp.Or(c.Origins[""], "spec"), p.Authored)
}

// deduplicate joins a workload's findings with those of its pods and claims, which may repeat them.
func deduplicate(workload, dependents finding.List) finding.List {
	// The API server counts a StatefulSet's claims among its volumes, so there the pod has the author's position.
	workload = slices.DeleteFunc(workload, func(f finding.Finding) bool {
		return f.Cause != "" && slices.Contains(f.Path, fieldpath.Step{Key: "volumes"}) &&
			slices.ContainsFunc(dependents, func(other finding.Finding) bool { return other.Cause == f.Cause })
	})
	seen := map[[2]string]bool{}
	return slices.DeleteFunc(slices.Concat(workload, dependents), func(f finding.Finding) bool {
		id := [2]string{f.Path.String(), f.Cause}
		duplicate := f.Cause != "" && seen[id]
		seen[id] = true
		return duplicate
	})
}
