package crds

import (
	"context"
	"encoding/json"
	"errors"
	"testing"
	"testing/synctest"

	. "github.com/onsi/gomega"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"upfront.dev/upfront/internal/child"
)

const exceptions, policies = "policyexceptions.upfront.dev", "policies.upfront.dev"

type crd = apiextensionsv1.CustomResourceDefinition

// apiServer stores CRDs, and records what is applied.
type apiServer struct {
	client.Client

	stored  map[string]*crd
	mapper  *meta.DefaultRESTMapper
	applied []string
	// onApply, if set, runs once in place of the next apply.
	onApply func() error
	readErr error
	// unserved keeps the kinds out of discovery.
	unserved bool
}

func newAPIServer() *apiServer {
	return &apiServer{stored: map[string]*crd{}, mapper: meta.NewDefaultRESTMapper(nil)}
}

func convert(from, to any) error {
	text, err := json.Marshal(from)
	return errors.Join(err, json.Unmarshal(text, to))
}

func (s *apiServer) RESTMapper() meta.RESTMapper { return s.mapper }

func (s *apiServer) Get(_ context.Context, key client.ObjectKey, into client.Object, _ ...client.GetOption) error {
	if s.readErr != nil {
		return s.readErr
	}
	if s.stored[key.Name] == nil {
		return apierrors.NewNotFound(schema.GroupResource{}, key.Name)
	}
	return convert(s.stored[key.Name], into)
}

func (s *apiServer) Apply(_ context.Context, object runtime.ApplyConfiguration, opts ...client.ApplyOption) error {
	if intercept := s.onApply; intercept != nil {
		s.onApply = nil
		return intercept()
	}
	applied := &crd{}
	if err := convert(object, applied); err != nil {
		return err
	}
	options := new(client.ApplyOptions).ApplyOptions(opts)
	record := applied.Name
	if options.Force != nil {
		record += " forced at " + applied.ResourceVersion
	}
	s.applied = append(s.applied, record)
	applied.UID, applied.ResourceVersion = "uid", "7"
	applied.ManagedFields = []metav1.ManagedFieldsEntry{{
		Manager: options.FieldManager, Operation: metav1.ManagedFieldsOperationApply,
		FieldsV1: metav1.NewFieldsV1(`{"f:spec": {"f:versions": {}}}`),
	}}
	s.stored[applied.Name] = applied
	if !s.unserved {
		version := schema.GroupVersion{Group: applied.Spec.Group, Version: applied.Spec.Versions[0].Name}
		names := applied.Spec.Names
		plural, singular := version.WithResource(names.Plural), version.WithResource(names.Singular)
		s.mapper.AddSpecific(version.WithKind(names.Kind), plural, singular, meta.RESTScopeRoot)
	}
	return nil
}

var ownGroup = Group{Name: "upfront.dev", Install: true}

func outdated(c *crd) { c.Annotations[child.DigestAnnotation] = "other" }

func newer(c *crd) {
	outdated(c)
	c.Annotations[releaseAnnotation] = "999.0.0"
}

// replaced is what another operator's installer leaves: the label stays, and the schema is its own.
func replaced(c *crd) {
	c.ManagedFields = nil
	c.Spec.Versions[0].Schema.OpenAPIV3Schema.Description = "Another operator's."
}

func TestWhatBecomesOfAStoredCRD(t *testing.T) {
	t.Parallel()
	rewritten := []string{exceptions + " forced at 7"}
	for name, c := range map[string]struct {
		change   func(*crd)
		takeover bool
		foreign  string
		applied  []string
	}{
		"current":           {change: func(*crd) {}},
		"an older release":  {change: outdated, applied: rewritten},
		"a newer release":   {change: newer},
		"applied by Helm":   {change: func(c *crd) { c.ManagedFields = nil }, applied: rewritten},
		"without the label": {change: func(c *crd) { c.Labels = nil }, foreign: exceptions},
		"replaced":          {change: replaced, foreign: exceptions},
		"taken over":        {change: replaced, takeover: true, applied: rewritten},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			g, server := NewWithT(t), newAPIServer()
			g.Expect(ownGroup.Ensure(t.Context(), server)).To(BeEmpty())
			g.Expect(server.applied).To(Equal([]string{policies, exceptions}))

			server.applied = nil
			c.change(server.stored[exceptions])
			group := ownGroup
			group.Takeover = c.takeover
			g.Expect(group.Ensure(t.Context(), server)).To(Equal(c.foreign))
			g.Expect(server.applied).To(Equal(c.applied))
		})
	}
}

func foreignCRD(name string) *crd {
	return &crd{ObjectMeta: metav1.ObjectMeta{Name: name, UID: "theirs"}}
}

func TestOneForeignCRDKeepsItsWholeGroupFromBeingInstalled(t *testing.T) {
	t.Parallel()
	g, server := NewWithT(t), newAPIServer()
	server.stored[exceptions] = foreignCRD(exceptions)
	g.Expect(ownGroup.Ensure(t.Context(), server)).To(Equal(exceptions))
	g.Expect(server.applied).To(BeEmpty())
}

func TestACRDThatAnotherCreatesMeanwhileIsLeftAlone(t *testing.T) {
	t.Parallel()
	g, server := NewWithT(t), newAPIServer()
	server.onApply = func() error {
		server.stored[policies] = foreignCRD(policies)
		return apierrors.NewConflict(schema.GroupResource{}, policies, errors.New("has another manager"))
	}
	g.Expect(ownGroup.Ensure(t.Context(), server)).To(Equal(policies))
	g.Expect(server.applied).To(BeEmpty())
}

func TestCRDsThatAreAppliedByOtherMeansAreOnlyRead(t *testing.T) {
	t.Parallel()
	g, server := NewWithT(t), newAPIServer()
	group := Group{Name: ownGroup.Name}
	g.Expect(group.Ensure(t.Context(), server)).To(BeEmpty())
	server.stored[policies] = foreignCRD(policies)
	g.Expect(group.Ensure(t.Context(), server)).To(Equal(policies))
	g.Expect(server.applied).To(BeEmpty())
}

func TestAFailedReadIsNoAbsence(t *testing.T) {
	t.Parallel()
	g, server := NewWithT(t), newAPIServer()
	server.readErr = errors.New("unavailable")
	g.Expect(ownGroup.Ensure(t.Context(), server)).Error().To(MatchError(server.readErr))
	g.Expect(server.applied).To(BeEmpty())
}

func TestACRDThatIsNeverServedIsAnError(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		server := newAPIServer()
		server.unserved = true
		_, err := ownGroup.Ensure(t.Context(), server)
		NewWithT(t).Expect(err).To(MatchError(HavePrefix("waiting for the CRD " + policies + " to be served")))
	})
}
