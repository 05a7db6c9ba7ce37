package webhooks

import (
	"context"
	"slices"
	"testing"

	. "github.com/onsi/gomega"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	"upfront.dev/upfront/internal/fieldpath"
	"upfront.dev/upfront/internal/finding"
)

func TestAReplyCountsWhatItDoesNotList(t *testing.T) {
	g := NewWithT(t)
	many := slices.Repeat(finding.List{{Rule: "r", Path: fieldpath.New("spec"), Message: "is wrong"}}, 1000)
	status := refusal("Widget", "w", many)
	g.Expect(status.Message).To(And(HavePrefix(`Widget "w" has 1000 problems`), HaveSuffix("and 900 more")))
	g.Expect(status.Details.Causes).To(HaveLen(maxListed))
	g.Expect(warnings(many, verdictBudget)).To(ContainElement(MatchRegexp(`^and \d+ more warnings$`)))
}

func TestALargeReviewIsAnsweredInTimeAndKeepsItsTurnUntilItEnds(t *testing.T) {
	g, large, release := NewWithT(t), make(limiter, 1), make(chan struct{})
	ctx, expire := context.WithCancel(t.Context())
	unstoppable := func(context.Context, admission.Request) admission.Response {
		expire()
		<-release
		return admission.Allowed("")
	}
	g.Expect(large.run(ctx, admission.Request{}, unstoppable).Result.Message).To(ContainSubstring("could not be judged"))
	g.Expect(large.run(ctx, admission.Request{}, unstoppable).Result.Message).To(HaveSuffix(errTooManyLarge.Error()))
	close(release)
	panics := func(context.Context, admission.Request) admission.Response { panic("broken") }
	g.Expect(large.run(t.Context(), admission.Request{}, panics).Result.Message).To(HaveSuffix("panic: broken"))
	g.Expect(large.run(t.Context(), admission.Request{}, unstoppable).Allowed).To(BeTrue())
}
