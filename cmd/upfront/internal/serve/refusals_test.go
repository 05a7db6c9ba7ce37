package serve

import (
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/tools/events"

	"upfront.dev/upfront/internal/finding"
)

func refused(kind, name, generateName string) *unstructured.Unstructured {
	metadata := map[string]any{"name": name, "generateName": generateName}
	return &unstructured.Unstructured{Object: map[string]any{"kind": kind, "metadata": metadata}}
}

var twoErrors = finding.List{{Rule: "a", Message: "is wrong"}, {Rule: "b", Message: "is wrong too"}}

func TestAnObjectGetsOneEventAMinute(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := NewWithT(t)
		recorder := events.NewFakeRecorder(10)
		refusals := newRefusalEvents(recorder)
		refusals.record(refused("Pod", "web-1", "web-"), "ann", twoErrors)
		g.Expect(recorder.Events).To(Receive(MatchRegexp(`^Warning Refused Refused for ann: .*is wrong.*, and 1 more$`)))

		refusals.record(refused("Pod", "web-2", "web-"), "ann", twoErrors)
		refusals.record(refused("Event", "e", ""), "ann", twoErrors)
		g.Expect(recorder.Events).To(BeEmpty())

		time.Sleep(eventInterval + time.Second)
		refusals.record(refused("Pod", "web-3", "web-"), "ann", twoErrors)
		g.Expect(recorder.Events).To(HaveLen(1))
	})
}

func TestEventsAreLimitedInRateAndLength(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := NewWithT(t)
		recorder := events.NewFakeRecorder(100)
		refusals := newRefusalEvents(recorder)
		for i := range 100 {
			refusals.record(refused("Pod", fmt.Sprint(i), ""), "ann", finding.List{{Message: strings.Repeat("x", 5000)}})
		}
		g.Expect(recorder.Events).To(HaveLen(eventBurst))
		note := strings.TrimPrefix(<-recorder.Events, "Warning Refused ")
		g.Expect(len(note)).To(BeNumerically("<=", 1024))
	})
}
