package kinds_test

import (
	"fmt"
	"strings"
	"testing"

	fluxerrors "github.com/fluxcd/pkg/ssa/errors"
	. "github.com/onsi/gomega"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"upfront.dev/upfront/test/e2e"
)

func TestEveryFaultComesInOneMessage(t *testing.T) {
	t.Parallel()
	reply := suite.Scope(t).Refused(db(base + `, replicas: 2, mysqlPort: 4000, config: "\n[http]\ntimeout = 30"`))
	NewWithT(t).Expect(strings.Split(reply, "\n")).To(HaveExactElements(
		`GreptimeDBStandalone "db" has 3 problems:`,
		HavePrefix(`  spec.config, line 3: http.timeout must be a duration such as "30s", not an integer;`),
		`  spec.mysqlPort: 4000 is already spec.httpPort; choose another port [port-clash]`,
		`  spec.replicas: 2 must be less than or equal to 1; correct the value [schema]`,
	))
}

func TestAMistypedFieldHidesNoOtherFault(t *testing.T) {
	t.Parallel()
	reply := suite.Scope(t).Refused(db(base + `, httpPort: "80", rpcPort: 4002, logging: {filters: [1]}, tls: {}`))
	NewWithT(t).Expect(strings.Split(reply, "\n")[1:]).To(HaveExactElements(
		ContainSubstring("spec.httpPort: must be of type integer, not a string; write it without quotes"),
		ContainSubstring("spec.logging.filters[0]: must be of type string"),
		ContainSubstring("[port-clash]"),
		ContainSubstring("spec.tls.secretName: is required"),
	))
}

func TestAMisspeltKeyGetsItsLineAndASuggestion(t *testing.T) {
	t.Parallel()
	s := suite.Scope(t)
	s.Expect(s.Apply(db(base + `, config: "[http]\nbody_limt = 1"`))).To(
		MatchRegexp(`Warning: .*"db": spec.config, line 2: http.body_limt .*; did you mean "body_limit"\?`))
}

func TestManyWarningsEndInACount(t *testing.T) {
	t.Parallel()
	var config strings.Builder
	for i := range 200 {
		fmt.Fprintf(&config, "unknown_%d = 1\n", i)
	}
	s := suite.Scope(t)
	output := s.Apply(db(fmt.Sprintf("%s, config: %q", base, config.String())), "--dry-run=server")
	s.Expect(output).To(ContainSubstring("and %d more warnings", 200-strings.Count(output, "[toml-unknown-key]")))
}

func decode(s *e2e.Scope, manifest string) *unstructured.Unstructured {
	object := &unstructured.Unstructured{}
	s.Expect(yaml.Unmarshal([]byte(manifest), object)).To(Succeed())
	object.SetNamespace(s.Namespace)
	return object
}

func TestNoRefusalMakesAForcedApplyDelete(t *testing.T) {
	t.Parallel()
	s := runningDatabase(t, db(base))
	identity := s.Field("gts/db", "{.metadata.uid} {.metadata.generation} {.metadata.deletionTimestamp}")
	before, err := identity()
	s.Expect(err).NotTo(HaveOccurred())
	for _, update := range []string{
		db(base + `, datanodeStorage: {fs: {storageSize: 20Gi}}`),
		db(base + `, replicas: 2`),
		db(base + `, logging: {level: "is immutable", filters: ["immutable field=x"]}`),
		db(`base: {main: {image: a, imagePullPolicy: "is immutable"}}`),
		strings.Replace(db(base), "{name: db}", `{name: db, labels: {a: "no spaces"}}`, 1),
	} {
		s.Refused(update, "--force")
		s.Expect(identity()).To(Equal(before))

		err := s.Client.Apply(t.Context(), client.ApplyConfigurationFromUnstructured(decode(s, update)),
			client.FieldOwner("flux"), client.ForceOwnership, client.DryRunAll)
		s.Expect(err).To(MatchError(apierrors.IsForbidden, "a 403"))
		s.Expect(fluxerrors.IsImmutableError(err)).To(BeFalse(), "%v", err)
		s.Expect(err).To(HaveField("ErrStatus.Details.Causes", ContainElement(HaveField("Field", Not(BeEmpty())))))
	}
}

func TestAGeneratedNameIsJudgedAtItsFullLength(t *testing.T) {
	t.Parallel()
	s := suite.Scope(t)
	create := func(prefixLength int) (string, error) {
		manifest := strings.Replace(db(base), "name: db", "generateName: "+strings.Repeat("a", prefixLength), 1)
		return s.Try(manifest, "create", "-f", "-", "-o", "name")
	}
	_, err := create(37)
	s.Expect(err).To(MatchError(ContainSubstring("[name-invalid]")))
	name, err := create(36)
	s.Expect(err).NotTo(HaveOccurred())
	s.AwaitReady(name)
}
