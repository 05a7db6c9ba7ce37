package audit

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"k8s.io/client-go/tools/cache"

	"upfront.dev/upfront/internal/finding"
	"upfront.dev/upfront/webhooks/stored"
)

// timeline judges objects at times after its start.
type timeline struct {
	*standing

	start time.Time
}

func (l timeline) find(name string, after time.Duration, findings ...finding.Finding) time.Duration {
	task := stored.Task{ObjectName: cache.NewObjectName("shop", name)}
	wait, _ := l.observe(task, newViolations("uid", findings), nil, l.start.Add(after))
	return wait
}

func (l timeline) told() (lines []string) {
	for {
		f, n := l.pop()
		if f == nil {
			return lines
		}
		lines = append(lines, n.object.Name+" "+n.rule)
	}
}

func warning(rule string) finding.Finding { return finding.NewWarning(rule, nil, "is wrong", "") }

func TestOnlyAFaultThatLastsIsToldAndThenRenewed(t *testing.T) {
	g, l := NewWithT(t), timeline{newStanding(time.Minute), time.Now()}
	waived := warning("waived")
	waived.Silence("so chosen")
	g.Expect(l.find("web", 0, warning("lasts"), warning("mended"), waived)).To(Equal(time.Minute))
	g.Expect(l.find("web", 40*time.Second, warning("lasts"), warning("later"), waived)).To(Equal(20 * time.Second))
	g.Expect(l.told()).To(BeEmpty())

	g.Expect(l.find("web", time.Minute, warning("lasts"), warning("later"), waived)).To(Equal(40 * time.Second))
	g.Expect(l.told()).To(ConsistOf("web lasts"))
	l.find("web", renewal, warning("lasts"))
	g.Expect(l.told()).To(BeEmpty())
	l.find("web", time.Minute+renewal, warning("lasts"))
	g.Expect(l.told()).To(ConsistOf("web lasts"))
}

func TestTheNewestIsToldFirstAndWhatIsMendedMeanwhileNever(t *testing.T) {
	g, l := NewWithT(t), timeline{newStanding(0), time.Now()}
	for _, name := range []string{"old", "mended", "gone", "new"} {
		l.find(name, 0, warning("a"))
	}
	l.find("mended", 0, warning("b"))
	l.forget(stored.Task{ObjectName: cache.NewObjectName("shop", "gone")})
	g.Expect(l.told()).To(Equal([]string{"mended b", "new a", "old a"}))
}
