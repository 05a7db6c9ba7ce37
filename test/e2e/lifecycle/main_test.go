// Package lifecycle_test holds what is true of the children of every kind: whose they are,
// what outlives their resource, and that they recover from a restore or a bad spec.
package lifecycle_test

import (
	"crypto/rand"
	"encoding/base64"
	"fmt"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"upfront.dev/upfront/test/cluster"
	"upfront.dev/upfront/test/e2e"
)

var suite e2e.Suite

func TestMain(m *testing.M) { suite.Main(m, cluster.ConvergeAll...) }

// kind is a kind that has children.
// In its spec, NAME is the resource's name and POD stands for further fields of the pod.
type kind struct{ apiVersion, name, namespace, spec string }

const (
	podTemplate = `selector: {matchLabels: {app: NAME}},
  template: {metadata: {labels: {app: NAME}}, spec: {containers: [{name: a, image: "a:1"}], POD}}`
	childTypes = "secrets,configmaps,services,serviceaccounts,clusterroles,clusterrolebindings,statefulsets," +
		"daemonsets,deployments"
)

var (
	database = kind{"greptime.io/v1alpha1", "GreptimeDBStandalone", "",
		`base: {main: {image: "greptime/greptimedb:v1.1.4"}, POD},
  datanodeStorage: {fs: {storageRetainPolicy: Delete}}, objectStorage: {s3: {bucket: b, region: r, root: x,
    secretName: keys}}`}
	engine = kind{"lmcache.lmcache.ai/v1alpha1", "LMCacheEngine", "",
		`l1: {sizeGB: 1}, runtimeClassName: "", gpuVendor: amd,
  l2Backend: {resp: {host: a, port: 1, authSecretRef: {name: keys}}}, POD`}
	persistence = kind{"edge.ncr.com/v1alpha1", "Persistence", "",
		`nodeSelectorTerms: [], statefulSet: {metadata: {name: NAME}, spec: {` + podTemplate + `,
  persistentVolumeClaimRetentionPolicy: {whenDeleted: Delete},
  volumeClaimTemplates: [{metadata: {name: d},
    spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}]}}`}
	// A package's spec here is its payload.
	servicePackage = kind{"core.kappital.io/v1alpha1", "ServicePackage", "kappital-system",
		`workload: {statefulSets: [{name: NAME, spec: {` + podTemplate + `}}]},
  permissions: [{serviceAccountName: NAME, rules: [{verbs: [get], apiGroups: [""], resources: [pods]}]},
    {serviceAccountName: NAME-idle}]`}

	allKinds = []kind{database, engine, persistence, servicePackage}
)

// subject is one test's resource. Its name is unique, and part of the name of each child, pod and claim.
type subject struct {
	*e2e.Scope

	kind         kind
	name, object string
}

func newSubject(t *testing.T, k kind) subject {
	t.Helper()
	name := "t" + strings.ToLower(rand.Text()[:8])
	s := subject{kind: k, name: name, object: strings.ToLower(k.name) + "/" + name}
	if k.namespace != "" {
		s.Scope = suite.In(t, k.namespace)
	} else {
		s.Scope = suite.Scope(t)
		s.addKeys()
	}
	return s
}

func (s subject) addKeys() {
	s.T.Helper()
	s.Apply("apiVersion: v1\nkind: Secret\nmetadata: {name: keys}\n" +
		"stringData: {access-key-id: a, secret-access-key: b, password: c}")
}

// forEach runs test in parallel for each kind.
func forEach(t *testing.T, kinds []kind, test func(s subject)) {
	t.Helper()
	for _, k := range kinds {
		t.Run(k.name, func(t *testing.T) {
			t.Parallel()
			test(newSubject(t, k))
		})
	}
}

// manifest is the resource, after pairs of replacements in its spec.
func (s subject) manifest(replacements ...string) string {
	s.T.Helper()
	spec := strings.NewReplacer(replacements...).Replace(s.kind.spec)
	spec = strings.NewReplacer("NAME", s.name, "POD", "").Replace(spec)
	if s.kind.name == servicePackage.name {
		payload, err := yaml.YAMLToJSON([]byte("{" + spec + "}"))
		s.Expect(err).NotTo(HaveOccurred())
		spec = fmt.Sprintf("serviceID: a, name: a, version: '1', resources: %q", base64.StdEncoding.EncodeToString(payload))
	}
	return fmt.Sprintf("apiVersion: %s\nkind: %s\nmetadata: {name: %s}\nspec: {%s}\n", s.kind.apiVersion, s.kind.name,
		s.name, spec)
}

func (s subject) converge(replacements ...string) {
	s.T.Helper()
	s.Apply(s.manifest(replacements...))
	s.AwaitReady(s.object)
}

// list returns the subject's objects of some types, with their managed fields.
func (s subject) list(types string) []*unstructured.Unstructured {
	s.T.Helper()
	all, err := s.List(types)
	s.Expect(err).NotTo(HaveOccurred())
	var own []*unstructured.Unstructured
	for i := range all.Items {
		if strings.Contains(all.Items[i].GetName(), s.name) {
			own = append(own, &all.Items[i])
		}
	}
	return own
}

// identities returns a function, for Eventually, that lists those that are not being deleted as "Kind/name UID".
func (s subject) identities(types string) func() []string {
	return func() (identities []string) {
		for _, object := range s.list(types) {
			if object.GetDeletionTimestamp() == nil {
				identities = append(identities, identity(object))
			}
		}
		return identities
	}
}

func identity(object *unstructured.Unstructured) string {
	return fmt.Sprintf("%s/%s %s", object.GetKind(), object.GetName(), object.GetUID())
}

// create stores an object that was read before as a new one, and returns its identity.
func (s subject) create(exported *unstructured.Unstructured) string {
	s.T.Helper()
	exported.SetUID("")
	exported.SetResourceVersion("")
	if address, _, _ := unstructured.NestedString(exported.Object, "spec", "clusterIP"); address != "None" {
		unstructured.RemoveNestedField(exported.Object, "spec", "clusterIP")
		unstructured.RemoveNestedField(exported.Object, "spec", "clusterIPs")
	}
	s.Expect(s.Client.Create(s.T.Context(), exported)).To(Succeed())
	return identity(exported)
}

// awaitPods waits until each StatefulSet has its pods, and so its claims.
func (s subject) awaitPods() {
	s.T.Helper()
	for _, set := range s.list("statefulsets") {
		s.Eventually(s.Field("statefulset/"+set.GetName(), "{.status.readyReplicas}")).ShouldNot(BeEmpty())
	}
}
