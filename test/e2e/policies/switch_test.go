package policies_test

import (
	"fmt"
	"regexp"
	"sync"
	"testing"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"
)

// Each generation of the Policy marks both of its modules and its parameters. A second Policy never changes.
func TestNoRequestSeesAHalfLoadedSet(t *testing.T) {
	w := newWidgets(t)
	second, err := suite.StartReplica(t.Context())
	w.Expect(err).NotTo(HaveOccurred())
	defer second.Terminate()
	match := fmt.Sprintf("kinds: [{apiVersion: %s/v1, kind: Widget}]", w.group)
	generation := func(n int) *unstructured.Unstructured {
		object := &unstructured.Unstructured{}
		w.Expect(yaml.Unmarshal([]byte(w.policy("enforce", "")), object)).To(Succeed())
		object.Object["spec"].(map[string]any)["parameters"] = map[string]any{"n": int64(n)}
		object.Object["spec"].(map[string]any)["modules"] = map[string]any{
			"a.rego": fmt.Sprintf(`package p
deny["a"] contains {"path": ["spec"], "message": sprintf("<%d %%d %%d>", [other, input.parameters.n])}`, n),
			"b.rego": fmt.Sprintf("package p\nother := %d", n),
		}
		return object
	}
	apply := func(n int) {
		w.Expect(
			w.Client.Apply(t.Context(), client.ApplyConfigurationFromUnstructured(generation(n)), client.FieldOwner("test")),
		).To(Succeed())
	}
	apply(0)
	w.Apply(policy("steady."+w.group, "enforce", match, tooBig))
	defer w.Run("delete", "policy", "steady."+w.group)
	w.Run("wait", "--for=condition=InForce", "policy/"+w.group, "policy/steady."+w.group)
	w.Eventually(reply(w.Scope, w.widget("w", "size: 11"))).Should(ContainSubstring("has 2 problems"))
	w.Consistently(reply(w.Scope, w.widget("w", "size: 11"))).Should(ContainSubstring("has 2 problems"))

	widget := &unstructured.Unstructured{}
	w.Expect(yaml.Unmarshal([]byte(w.widget("w", "size: 11")), widget)).To(Succeed())
	widget.SetNamespace(w.Namespace)
	replies, done := make([][]string, 4), make(chan struct{})
	var clients sync.WaitGroup
	for i := range replies {
		clients.Go(func() {
			for t.Context().Err() == nil {
				select {
				case <-done:
					return
				default:
					replies[i] = append(replies[i], fmt.Sprint(w.Client.Create(t.Context(), widget.DeepCopy(), client.DryRunAll)))
				}
			}
		})
	}
	for n := 1; n <= 100; n++ {
		apply(n)
	}
	close(done)
	clients.Wait()

	whole, seen := regexp.MustCompile(`(?s)has 2 problems.*<(\d+) (\d+) (\d+)>.*is too big`), sets.New[string]()
	for _, texts := range replies {
		for _, text := range texts {
			marks := whole.FindStringSubmatch(text)
			w.Expect(marks).To(HaveLen(4), text)
			w.Expect(marks[1:]).To(HaveEach(marks[1]), text)
			seen.Insert(marks[1])
		}
	}
	w.Expect(len(seen)).To(BeNumerically(">", 10), "the requests must span the updates")
}
