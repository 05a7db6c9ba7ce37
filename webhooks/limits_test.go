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
	g.Expect(warnings("it", many, verdictBudget)).To(ContainElement(MatchRegexp(`^it: and \d+ more warnings$`)))
}

func TestALargeReviewIsAnsweredInTimeAndKeepsItsTurnUntilItEnds(t *testing.T) {
	g, large, release := NewWithT(t), make(limiter, 1), make(chan struct{})
	ctx, expire := context.WithCancel(t.Context())
	review := admission.Request{}
	review.Object.Raw = make([]byte, largeBytes+1)
	unstoppable := func() (admission.Response, error) {
		expire()
		<-release
		return admission.Allowed(""), nil
	}
	g.Expect(large.run(ctx, review, unstoppable)).Error().To(MatchError(context.Canceled))
	g.Expect(large.run(ctx, review, unstoppable)).Error().To(MatchError(errTooManyLarge))
	close(release)
	panics := func() (admission.Response, error) { panic("broken") }
	g.Expect(large.run(t.Context(), review, panics)).Error().To(MatchError("panic: broken"))
	g.Expect(large.run(t.Context(), review, unstoppable)).To(HaveField("Allowed", true))
}
