package catalog_test

import (
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"testing"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"upfront.dev/upfront/test/e2e"
)

// A writer counts for every namespace, so this runs before the parallel tests, and removes its Policy.
func TestAWriterThatCannotBeReadIsNeitherAbsentNorPassedOverInSilence(t *testing.T) {
	s := inMode(t, "enforce")
	// Things are stored in another version than they are served in, so every read takes a conversion.
	definition := e2e.OpenCRD(schema.GroupVersionKind{Group: "unread.example.com", Version: "v1", Kind: "Thing"}, "things",
		nil)
	stored := definition.Spec.Versions[0]
	stored.Name, stored.Served, definition.Spec.Versions[0].Storage = "v2", false, false
	definition.Spec.Versions = append(definition.Spec.Versions, stored)
	s.Expect(s.Client.Create(t.Context(), definition)).To(Succeed())
	crd := s.InstallCRD("unread.example.com/v1", "Thing")
	s.Apply(together(secret("partial", "a"),
		`{apiVersion: unread.example.com/v1, kind: Thing, metadata: {name: a}, spec: {output: other}}`))
	create := func(secretName string) func() string {
		return func() string {
			output, _ := s.Try(together(deployment("web", reads(secretName, "b"))), "create", "-f", "-")
			s.Run("delete", "deployment/web", "--ignore-not-found")
			return output
		}
	}
	sh := s.Terminal()
	sh.Save("things/policy.yaml", declaring("unread", "references: [{path: spec.output, kind: Secret, written: true}]"))
	sh.Must("upfront policy pack things | kubectl apply -f -")
	s.Eventually(create("absent")).
		Should(And(HaveSuffix("created"), MatchRegexp(`whether any Thing writes Secret "absent": .*forbidden`)))

	sh.Must("upfront policy pack --with-role things | kubectl apply -f -")
	s.Eventually(create("partial")).Should(And(ContainSubstring("denied"), Not(ContainSubstring("[not-checked]"))))

	// The API server does not trust this converter.
	converter := httptest.NewUnstartedServer(http.NotFoundHandler())
	converter.Config.ErrorLog = log.New(io.Discard, "", 0)
	converter.StartTLS()
	defer converter.Close()
	convert := func(conversion string) {
		s.Run("patch", "crd/"+crd, "--type=json", "-p", "[{op: replace, path: /spec/conversion, value: "+conversion+"}]")
	}
	convert(
		fmt.Sprintf("{strategy: Webhook, webhook: {conversionReviewVersions: [v1], clientConfig: {url: %q}}}", converter.URL),
	)
	for _, name := range []string{"absent", "partial"} {
		s.Eventually(create(name)).Should(And(
			HaveSuffix("created"), ContainSubstring("the Thing objects, which may write it, could not be read"),
			ContainSubstring("not checked: whether any Thing writes Secret %q", name)))
	}

	s.Run("delete", "policy/unread")
	convert("{strategy: None}")
	s.Eventually(create("partial")).Should(ContainSubstring("denied"))
}
