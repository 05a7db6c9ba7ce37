package e2e

import (
	"strings"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/util/jsonpath"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Field returns a function, for Eventually, that reads a JSONPath template from objects such as "gts/db" or "pods,pvc".
// It answers as `kubectl get` would, which costs thirty times as much to start.
func (s *Scope) Field(objects, template string) func() (string, error) {
	return func() (string, error) {
		path := jsonpath.New(objects).AllowMissingKeys(true)
		if err := path.Parse(template); err != nil {
			return "", err
		}
		content, err := s.read(objects)
		if err != nil {
			return "", err
		}
		var text strings.Builder
		err = path.Execute(&text, content)
		return strings.TrimSpace(text.String()), err
	}
}

func (s *Scope) read(objects string) (map[string]any, error) {
	resource, name, named := strings.Cut(objects, "/")
	if !named {
		list, err := s.List(objects)
		return list.UnstructuredContent(), err
	}
	kind, err := s.KindOf(resource)
	if err != nil {
		return nil, err
	}
	object := &unstructured.Unstructured{}
	object.SetGroupVersionKind(kind)
	err = s.Client.Get(s.T.Context(), client.ObjectKey{Namespace: s.Namespace, Name: name}, object)
	return object.Object, err
}

// List returns the namespace's objects of resources such as "pods,pvc".
func (s *Scope) List(resources string) (*unstructured.UnstructuredList, error) {
	all := &unstructured.UnstructuredList{}
	for resource := range strings.SplitSeq(resources, ",") {
		kind, err := s.KindOf(resource)
		if err != nil {
			return all, err
		}
		list := &unstructured.UnstructuredList{}
		list.SetGroupVersionKind(kind)
		if err := s.Client.List(s.T.Context(), list, client.InNamespace(s.Namespace)); err != nil {
			return all, err
		}
		all.Items = append(all.Items, list.Items...)
	}
	return all, nil
}

// AwaitReady waits until the Ready condition of an object such as "gts/db" is true for its current generation.
func (s *Scope) AwaitReady(object string) {
	s.T.Helper()
	s.Eventually(func(g Gomega) {
		content, err := s.read(object)
		g.Expect(err).NotTo(HaveOccurred())
		generation, _, _ := unstructured.NestedInt64(content, "metadata", "generation")
		g.Expect(content["status"]).To(HaveKeyWithValue("conditions", ContainElement(And(
			HaveKeyWithValue("type", "Ready"),
			HaveKeyWithValue("status", "True"),
			HaveKeyWithValue("observedGeneration", generation),
		))))
	}).Should(Succeed(), object)
}

// Get returns the named object of a scope's namespace. Lookup suits Eventually.
func Get[T any, P interface {
	*T
	client.Object
}](s *Scope, name string) P {
	s.T.Helper()
	object, err := Lookup[T, P](s, name)()
	s.Expect(err).NotTo(HaveOccurred())
	return object
}

// Lookup returns a function that reads the named object.
func Lookup[T any, P interface {
	*T
	client.Object
}](s *Scope, name string) func() (P, error) {
	return func() (P, error) {
		object := P(new(T))
		return object, s.Client.Get(s.T.Context(), client.ObjectKey{Namespace: s.Namespace, Name: name}, object)
	}
}

// Events returns the namespace's events, each as "Reason: message".
func (s *Scope) Events() []string {
	s.T.Helper()
	var events corev1.EventList
	s.Expect(s.Client.List(s.T.Context(), &events, client.InNamespace(s.Namespace))).To(Succeed())
	var lines []string
	for _, event := range events.Items {
		lines = append(lines, event.Reason+": "+event.Message)
	}
	return lines
}

// WarningsOn returns a function that reads the messages of the Warning Events of an object such as "Deployment/web".
// Like `kubectl describe`, it goes by the object's UID.
func (s *Scope) WarningsOn(object string) func() ([]string, error) {
	return func() (messages []string, _ error) {
		uid, err := s.Field(object, "{.metadata.uid}")()
		if err != nil {
			return nil, err
		}
		var events corev1.EventList
		wanted := client.MatchingFields{"involvedObject.uid": uid, "type": corev1.EventTypeWarning}
		err = s.Client.List(s.T.Context(), &events, client.InNamespace(s.Namespace), wanted)
		for _, event := range events.Items {
			messages = append(messages, event.Message)
		}
		return messages, err
	}
}

// Results reads the namespace's report, with each result as "RESULT KIND/NAME MESSAGE".
func (s *Scope) Results() ([]string, error) {
	text, err := s.Field("reports.openreports.io",
		`{range .items[*].results[*]}{.result} {.resources[0].kind}/{.resources[0].name} {.message}{"\n"}{end}`)()
	return strings.FieldsFunc(text, func(r rune) bool { return r == '\n' }), err
}
