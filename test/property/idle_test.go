package property_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	. "github.com/onsi/gomega"
	auditv1 "k8s.io/apiserver/pkg/apis/audit/v1"

	"upfront.dev/upfront/test/e2e"
)

// expectIdle causes passes over each example until one writes nothing. Kubernetes may still be at
// work on its pods, which rightly changes a status, so only an example that never rests fails.
func (r *run) expectIdle(examples []*example) {
	suspects, deadline := sound(examples), time.Now().Add(e2e.Patience)
	for len(suspects) > 0 {
		writes, late := r.writesDuring(func() { r.nudge(suspects) }), time.Now().After(deadline)
		suspects = slices.DeleteFunc(sound(suspects), func(e *example) bool {
			own := slices.Concat(writes[e.id], writes[""])
			if len(own) > 0 && late {
				r.fail(e, "every pass writes: %q", own)
			}
			return len(own) == 0 || late
		})
	}
}

// nudge annotates the examples, and waits until the kind's controller has made
// as many passes and has none left to make.
func (r *run) nudge(examples []*example) {
	before := r.Passes(r.Kind)
	r.each(examples, func(e *example) error { return r.Client.Patch(r.T.Context(), e.stored.DeepCopy(), e2e.Nudge()) })
	r.Eventually(r.Passes).WithArguments(r.Kind).WithPolling(pollInterval).
		Should(BeNumerically(">=", before+float64(len(sound(examples)))))
	work := fmt.Sprintf(`(?:workqueue_depth|controller_runtime_active_workers)\{controller=%q`, strings.ToLower(r.Kind))
	r.Eventually(r.Metric).WithArguments(r.T, work).WithPolling(pollInterval).Should(BeZero())
}

// writesDuring returns upfront's writes for this kind by example. Those to a shared object have no id.
func (r *run) writesDuring(act func()) map[string][]string {
	log, err := os.Open(r.AuditLog())
	r.Expect(err).NotTo(HaveOccurred())
	defer log.Close()
	_, err = log.Seek(0, io.SeekEnd)
	r.Expect(err).NotTo(HaveOccurred())
	act()
	added, err := io.ReadAll(log)
	r.Expect(err).NotTo(HaveOccurred())

	writes := map[string][]string{}
	for line := range bytes.Lines(added) {
		// The first and the last line may be cut.
		if !bytes.HasPrefix(line, []byte(`{"kind":"Event"`)) || !bytes.HasSuffix(line, []byte("\n")) ||
			bytes.Contains(line, []byte("dryRun=All")) {
			continue
		}
		var event auditv1.Event
		r.Expect(json.Unmarshal(line, &event)).To(Succeed())
		target := event.ObjectRef
		if target != nil && !slices.Contains([]string{"get", "list", "watch"}, event.Verb) &&
			(target.Namespace == r.namespace || slices.Contains(r.clusterWide, target.Resource)) {
			writes[idIn(target.Name)] = append(writes[idIn(target.Name)], event.Verb+" "+event.RequestURI)
		}
	}
	return writes
}
