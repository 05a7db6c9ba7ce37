package admission_test

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	authenticationv1 "k8s.io/api/authentication/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/json"
	clientdiscovery "k8s.io/client-go/discovery"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/metadata"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/yaml"

	"upfront.dev/upfront/internal/discovery"
	"upfront.dev/upfront/internal/informers"
	"upfront.dev/upfront/internal/manifest"
	"upfront.dev/upfront/policies/contract"
	"upfront.dev/upfront/test/e2e"
	"upfront.dev/upfront/webhooks/facts"
	"upfront.dev/upfront/webhooks/offline"
)

const storedFacts = `---
{apiVersion: v1, kind: Secret, metadata: {name: db}, type: Opaque, stringData: {user: a, password: ""}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: a, labels: {app: web, tier: front}}, data: {x: "1", z: "2"}}
---
{apiVersion: v1, kind: Service, metadata: {name: web, labels: {app: web}},
  spec: {selector: {app: web}, ports: [{port: 80}]}}
---
{apiVersion: v1, kind: Service, metadata: {name: db, labels: {app: db}},
  spec: {selector: {app: db}, ports: [{port: 5432}]}}
---
{apiVersion: v1, kind: Service, metadata: {name: manual}, spec: {ports: [{port: 25}]}}
`

// factsContract has needs, and the facts that every source must give for them. An item's metadata is its name.
var factsContract = map[string]string{
	`{secrets: {f: {name: db}}}`:        `{exists: true, type: Opaque, keys: [password, user], empty_keys: [password]}`,
	`{secrets: {f: {name: absent}}}`:    `{exists: false}`,
	`{configmaps: {f: {name: a}}}`:      `{exists: true, keys: [x, z], binary_keys: []}`,
	`{configmaps: {f: {name: absent}}}`: `{exists: false}`,

	`{kinds: {f: {apiVersion: v1, kind: Service}}}`:   `{served: true, namespaced: true}`,
	`{kinds: {f: {apiVersion: v1, kind: Namespace}}}`: `{served: true, namespaced: false}`,

	`{objects: {f: {apiVersion: v1, kind: Service, name: absent}}}`:   `{items: []}`,
	`{objects: {f: {apiVersion: v1, kind: LimitRange}}}`:              `{items: []}`,
	`{objects: {f: {apiVersion: absent.example.com/v1, kind: None}}}`: `{items: []}`,
	`{objects: {f: {apiVersion: v1, kind: ConfigMap, name: a}}}`: `
    {items: [{apiVersion: v1, kind: ConfigMap, metadata: a, data: {x: "1", z: "2"}}]}`,
	`{objects: {f: {apiVersion: v1, kind: ConfigMap, selector: {app: web}}}}`: `
    {items: [{apiVersion: v1, kind: ConfigMap, metadata: a, data: {x: "1", z: "2"}}]}`,
	`{objects: {f: {apiVersion: v1, kind: Service, fields: ["spec.ports[*].port"]}}}`: `{items: [
    {metadata: db, spec: {ports: [{port: 5432}]}}, {metadata: manual, spec: {ports: [{port: 25}]}},
    {metadata: web, spec: {ports: [{port: 80}]}}]}`,
	`{objects: {f: {apiVersion: v1, kind: Service, fields: [], selector: {matchLabels: {app: db}}}}}`: `
    {items: [{metadata: db}]}`,
	`{objects: {f: {apiVersion: v1, kind: Service, fields: [], selects: {app: web, tier: front}}}}`: `
    {items: [{metadata: web, spec: {selector: {app: web}}}]}`,
}

// factSources returns each source of facts over the scope's namespace, which has objects.
func factSources(s *e2e.Scope, objects []*manifest.Object) map[string]func() facts.Source {
	ctx := s.T.Context()
	api := clientdiscovery.NewDiscoveryClientForConfigOrDie(s.Config).RESTClient()
	kinds := discovery.New(api)
	live := facts.NewLive(s.Client, api, kinds, "")
	pool := informers.NewPool(metadata.NewForConfigOrDie(s.Config))
	pool.Whole = dynamic.NewForConfigOrDie(s.Config)
	secrets, err := cache.New(s.Config, cache.Options{DefaultNamespaces: map[string]cache.Config{s.Namespace: {}}})
	s.Expect(err).NotTo(HaveOccurred())
	versions, err := facts.NewVersions(ctx, secrets, kinds, pool)
	s.Expect(err).NotTo(HaveOccurred())
	go func() { _ = secrets.Start(ctx) }() // It fails only if it has been started.
	s.Expect(secrets.WaitForCacheSync(ctx)).To(BeTrue())
	cached, judged := facts.NewCache(live, versions, nil), schema.GroupKind{Kind: "Judged"}
	s.T.Cleanup(func() { cached.Forget(judged) })
	return map[string]func() facts.Source{
		"live":    func() facts.Source { return live },
		"webhook": func() facts.Source { return cached.View(judged) },
		"audit":   func() facts.Source { return cached.Since(judged, time.Now()) },
		"files":   func() facts.Source { return offline.Source(ctx, objects) },
	}
}

// factOf returns the one fact that needs asks for, as JSON.
func factOf(s *e2e.Scope, source facts.Source, needs string) []byte {
	var asked contract.Needs
	s.Expect(yaml.UnmarshalStrict([]byte(needs), &asked)).To(Succeed())
	object := &unstructured.Unstructured{}
	object.SetNamespace(s.Namespace)
	set := facts.NewSet(source, object, nil, authenticationv1.UserInfo{})
	s.Expect(set.Gather(s.T.Context(), asked)).To(BeTrue())
	var fact any
	switch {
	case asked.Secrets != nil:
		fact = set.Secrets["f"]
	case asked.ConfigMaps != nil:
		fact = set.ConfigMaps["f"]
	case asked.Kinds != nil:
		fact = set.Kinds["f"]
	default:
		list := &contract.Objects{Items: []map[string]any{}, Partial: set.Objects["f"].Partial}
		for _, item := range set.Objects["f"].Items {
			named := maps.Clone(item)
			named["metadata"] = (&unstructured.Unstructured{Object: item}).GetName()
			list.Items = append(list.Items, named)
		}
		slices.SortFunc(list.Items, func(a, b map[string]any) int {
			return cmp.Compare(a["metadata"].(string), b["metadata"].(string))
		})
		fact = list
	}
	text, err := json.Marshal(fact)
	s.Expect(err).NotTo(HaveOccurred())
	return text
}

func TestEverySourceOfFactsKeepsTheContract(t *testing.T) {
	t.Parallel()
	s := suite.Scope(t)
	s.Apply(storedFacts)
	objects := manifest.Read([]string{manifest.Stdin}, strings.NewReader(storedFacts)).Objects
	for _, object := range objects {
		object.SetNamespace(s.Namespace)
	}
	sources := factSources(s, objects)
	// The cache answers from its watches once they have synced.
	s.Consistently(func(g Gomega) {
		for name, source := range sources {
			for needs, fact := range factsContract {
				g.Expect(factOf(s, source(), needs)).To(MatchYAML(fact), "%s: %s", name, needs)
			}
		}
	}).Should(Succeed())
}
