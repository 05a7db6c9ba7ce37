package rehearsal

import (
	"errors"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"upfront.dev/upfront/internal/child"
	"upfront.dev/upfront/internal/fieldpath"
	"upfront.dev/upfront/internal/finding"
)

func podsSubject(t *testing.T) subject {
	t.Helper()
	plan := Plan{Authored: *parse[map[string]any](t, "spec: {pod: {volumes: [{name: a}]}}")}
	c := child.Child{Origins: map[string]string{"spec.template.spec": "spec.pod"}}
	return plan.subject(c, "the pods", fieldpath.New("spec", "template"))
}

func forbidden(message string) error {
	return apierrors.NewForbidden(corev1.Resource("pods"), "db-x7k2p", errors.New(message))
}

func invalid(path string) error {
	return apierrors.NewInvalid(podKind.GroupKind(), "db", field.ErrorList{field.Required(field.NewPath(path), "")})
}

func TestARejectionBecomesAFindingOnTheAuthorsField(t *testing.T) {
	for _, test := range []struct {
		answer   error
		severity finding.Severity
		want     string
	}{
		{
			invalid("spec.volumes[0].name"), finding.Error,
			"spec.pod.volumes[0].name: the pods would be rejected: Required value; correct the field [invalid-child]",
		},
		{
			invalid("spec.volumes[0].nfs.path"), finding.Error,
			"spec.pod.volumes[0]: the pods would be rejected: Required value; " +
				"correct what becomes its spec.volumes[0].nfs.path [invalid-child]",
		},
		{
			forbidden("violates PodSecurity"), finding.Error,
			"spec: the pods would be rejected: violates PodSecurity; " +
				"change these settings, or use another namespace [pod-security]",
		},
		{
			forbidden("exceeded quota: q"), finding.Warning,
			"spec: the pods would be rejected: exceeded quota: q; raise the quota, or ask for less [quota-full]",
		},
	} {
		NewWithT(t).Expect(podsSubject(t).explain(test.answer)).To(HaveExactElements(
			And(HaveField("String()", test.want), HaveField("Severity", test.severity))))
	}
}

func TestAnAnswerThatSaysNothingOfTheObjectIsNoVerdict(t *testing.T) {
	for _, answer := range []error{
		errors.New("connection refused"), apierrors.NewTooManyRequests("later", 1),
		apierrors.NewTimeoutError("slow", 1),
	} {
		_, err := podsSubject(t).explain(answer)
		NewWithT(t).Expect(err).To(MatchError(answer))
	}
}

func TestAFaultOfBothAWorkloadAndItsPodIsGivenOnce(t *testing.T) {
	at := func(path, label, cause string) finding.Finding {
		return finding.Finding{Path: fieldpath.Parse(path, nil), Message: label, Cause: cause}
	}
	image, podsVolume, quota := at(
		"spec.image",
		"the set",
		"required",
	), at(
		"spec.volumes[0]",
		"the pods",
		"bad",
	), at(
		"spec",
		"the pods",
		"full",
	)
	NewWithT(t).Expect(deduplicate(
		finding.List{image, at("spec.volumes[1]", "the set", "bad")},
		finding.List{at("spec.image", "the pods", "required"), podsVolume, quota},
	)).To(HaveExactElements(image, podsVolume, quota))
}
