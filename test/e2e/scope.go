package e2e

import (
	"crypto/rand"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"upfront.dev/upfront/internal/manifest"
)

// Patience is how long a test waits for what must happen. It bounds a failure, and measures nothing.
const Patience = 2 * time.Minute

// Scope is one test's namespace, with assertions that fail that test.
type Scope struct {
	*WithT
	*Suite

	T         testing.TB
	Namespace string
}

// Scope returns a new namespace.
func (s *Suite) Scope(tb testing.TB) *Scope {
	tb.Helper()
	return s.In(tb, "test-"+strings.ToLower(rand.Text()[:8]))
}

// In returns the scope of a namespace, which it creates if need be.
func (s *Suite) In(tb testing.TB, namespace string) *Scope {
	tb.Helper()
	g := NewWithT(tb)
	g.SetDefaultEventuallyTimeout(Patience)
	// Many polls start kubectl, which takes the processor from what they wait for.
	g.SetDefaultEventuallyPollingInterval(250 * time.Millisecond)
	g.SetDefaultConsistentlyDuration(time.Second)
	g.SetDefaultConsistentlyPollingInterval(100 * time.Millisecond)
	err := s.Client.Create(tb.Context(), &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: namespace}})
	g.Expect(client.IgnoreAlreadyExists(err)).To(Succeed())
	g.Expect(s.AwaitNamespace(tb.Context(), namespace)).To(Succeed())
	return &Scope{WithT: g, Suite: s, T: tb, Namespace: namespace}
}

// Try runs kubectl in the namespace, which a manifest may override.
func (s *Scope) Try(stdin string, args ...string) (string, error) {
	if args[0] == "apply" && s.fitsGoTypes(stdin) {
		// Parsing OpenAPI is half of kubectl's work, and would change nothing here.
		args = append([]string{"apply", "--validate=false", "--openapi-patch=false"}, args[1:]...)
	}
	return s.KubectlIn(s.T.Context(), s.Namespace, stdin, args...)
}

// fitsGoTypes reports whether a manifest has objects, each of a compiled-in kind and without an unknown field.
func (s *Scope) fitsGoTypes(text string) bool {
	inputs := manifest.Read([]string{manifest.Stdin}, strings.NewReader(text))
	for _, object := range inputs.Objects {
		typed, err := s.Client.Scheme().New(object.GroupVersionKind())
		if err == nil {
			err = runtime.DefaultUnstructuredConverter.FromUnstructuredWithValidation(object.Object, typed, true)
		}
		if err != nil {
			return false
		}
	}
	return len(inputs.Objects) > 0 && len(inputs.Problems) == 0
}

// Run runs kubectl, which must succeed.
func (s *Scope) Run(args ...string) string {
	s.T.Helper()
	output, err := s.Try("", args...)
	s.Expect(err).NotTo(HaveOccurred())
	return output
}

// Apply applies a manifest, which must be admitted, and returns kubectl's output.
func (s *Scope) Apply(text string, args ...string) string {
	s.T.Helper()
	output, err := s.Try(text, append([]string{"apply", "-f", "-"}, args...)...)
	s.Expect(err).NotTo(HaveOccurred())
	return output
}

// Refused applies a manifest, which a webhook must refuse, and returns the server's words.
func (s *Scope) Refused(text string, args ...string) string {
	s.T.Helper()
	output, _ := s.Try(text, append([]string{"apply", "-f", "-"}, args...)...)
	// kubectl echoes the patch of a failed update before the reply.
	_, reply, refused := strings.Cut(output, "denied the request: ")
	s.Expect(refused).To(BeTrue(), "not refused by a webhook: %s", output)
	return reply
}
