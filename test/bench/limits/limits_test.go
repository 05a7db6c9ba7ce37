// Package limits_test measures how soon an object past a limit is refused, and how the time for one below it grows.
package limits_test

import (
	"encoding/base64"
	"fmt"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"upfront.dev/upfront/internal/fieldpath"
	"upfront.dev/upfront/internal/finding"
	"upfront.dev/upfront/policies/contract"
	"upfront.dev/upfront/test/samples"
)

const (
	greptime    = "GreptimeDBStandalone"
	lmcache     = "LMCacheEngine"
	persistence = "Persistence"
	pack        = "ServicePackage"
	pod         = "spec.statefulSet.spec.template.spec."
)

// fields maps paths of a sample to new values. Those that do not start with "spec" lie in a package's payload.
type fields map[string]any

func build(tb testing.TB, kind string, changes fields) *unstructured.Unstructured {
	tb.Helper()
	object, _ := samples.Load(tb, kind, "default")
	for text, value := range changes {
		set := func(tree map[string]any) {
			path := fieldpath.Parse(text, tree)
			parent, _ := path[:len(path)-1].Lookup(tree)
			parent.(map[string]any)[path[len(path)-1].Key] = value
		}
		if strings.HasPrefix(text, "spec") {
			set(object.Object)
		} else {
			samples.EditPayload(tb, object, set)
		}
	}
	return object
}

// repeat numbers the copies of text where it has a #.
func repeat(count int, text string) string {
	var all strings.Builder
	for i := range count {
		all.WriteString(strings.ReplaceAll(text, "#", fmt.Sprint(i)))
	}
	return all.String()
}

func list(count int, item string) (items []any) {
	if err := yaml.Unmarshal([]byte(repeat(count, "- "+item+"\n")), &items); err != nil {
		panic(err)
	}
	return items
}

func config(text string) fields { return fields{"spec.config": text} }
func crd(text string) fields    { return fields{"customResourceDefinitions": []any{text}} }

func payload(text string) fields {
	return fields{"spec.resources": base64.StdEncoding.EncodeToString([]byte(text))}
}

var pastLimits = []struct {
	name, kind string
	changes    fields
	message    string
}{
	{"toml-bytes", greptime, config(strings.Repeat(" ", 1<<20)), "more than 262144 bytes"},
	{"toml-keys", greptime, config(repeat(20_000, "k#=1\n")), "more than 2000 keys"},
	{"toml-list", greptime, config("a=[" + repeat(120_000, "1,") + "]"), "more than 2000 keys"},
	{"toml-depth", greptime, config("a=" + repeat(5000, "[") + repeat(5000, "]")), "more than 100 levels"},
	{
		"toml-paths", greptime, config("[" + repeat(200_000, "t") + "]\n" + repeat(1900, "k#=1\n")), "full paths of its keys",
	},
	{"json-bytes", pack, payload(strings.Repeat(" ", 2<<20)), "more than 1572864 bytes"},
	{"json-values", pack, payload("[" + repeat(500_000, "1,") + "1]"), "more than 100000 keys"},
	{"json-depth", pack, payload(repeat(1<<20, "[")), "more than 100 levels"},
	{"yaml-values", pack, crd("a: [" + repeat(500_000, "1,") + "]"), "more than 50000 keys"},
	{"yaml-depth", pack, crd("a: " + repeat(5000, "[") + repeat(5000, "]")), "more than 100 levels"},
	{
		"yaml-aliases", pack, crd("a: &a [" + repeat(500, "x,") + "]\nb: [" + repeat(500, "*a,") + "]"),
		"aliases are expanded",
	},
	{"yaml-aliases-after-most-values", pack, crd("a: &a [" + repeat(49_000, "x,") + "]\nb: *a"), "more than 50000 keys"},
	{"facts", pack, fields{"customResourceDefinitions": list(contract.MaxFacts, `"a: #"`)}, "more than 2000 look-ups"},
}

func TestPastALimitIsAClearRefusal(t *testing.T) {
	judges := map[string]samples.Judge{greptime: samples.NewJudge(t, greptime), pack: samples.NewJudge(t, pack)}
	for _, past := range pastLimits {
		t.Run(past.name, func(t *testing.T) {
			findings, err := judges[past.kind].Verdict(t.Context(), build(t, past.kind, past.changes), nil)
			NewWithT(t).Expect(findings.Only(finding.Error), err).To(ConsistOf(
				And(HaveField("Rule", finding.RuleDocumentLimit), HaveField("Message", ContainSubstring(past.message)))))
		})
	}
}

var manyFaults = fields{"spec.env": list(10_000, `{name: V#, value: true}`)}

func TestTheSchemaCheckStopsAtItsLimit(t *testing.T) {
	findings, err := samples.NewJudge(t, lmcache).Verdict(t.Context(), build(t, lmcache, manyFaults), nil)
	g := NewWithT(t)
	g.Expect(findings.Only(finding.Error), err).To(HaveLen(501))
	g.Expect(findings[0].String()).To(HavePrefix("spec: the object has more than 500 faults"))
	g.Expect(findings[1].String()).To(HavePrefix("spec.env[0].value: must be of type string"))
}

func TestAStoredDocumentPastALimitCanBeReplaced(t *testing.T) {
	old := build(t, pack, payload(strings.Repeat(" ", 2<<20)))
	findings, err := samples.NewJudge(t, pack).Verdict(t.Context(), build(t, pack, nil), old)
	NewWithT(t).Expect(findings.Only(finding.Error), err).To(BeEmpty())
}

func measure(b *testing.B, judge samples.Judge, object *unstructured.Unstructured) {
	b.Helper()
	// The first verdict also loads the kind's plans and schema.
	NewWithT(b).Expect(judge.Verdict(b.Context(), object, nil)).Error().NotTo(HaveOccurred())
	b.ReportAllocs()
	for b.Loop() {
		if _, err := judge.Verdict(b.Context(), object, nil); err != nil {
			b.Fatal(err)
		}
	}
}

func BenchmarkRefusal(b *testing.B) {
	for _, past := range pastLimits {
		b.Run(past.name, func(b *testing.B) { measure(b, samples.NewJudge(b, past.kind), build(b, past.kind, past.changes)) })
	}
	b.Run("schema-faults", func(b *testing.B) { measure(b, samples.NewJudge(b, lmcache), build(b, lmcache, manyFaults)) })
}

// BenchmarkGrowth reports the time per item at two sizes. If growth is linear, the larger costs no more.
func BenchmarkGrowth(b *testing.B) {
	const (
		env      = `{name: V#, value: a}`
		volume   = `{name: v#, emptyDir: {}}`
		mount    = `{name: v#, mountPath: /v#}`
		workload = `{name: d#, spec: {selector: {matchLabels: {a: d#}},
  template: {metadata: {labels: {a: d#}}, spec: {containers: [{name: a, image: "a:1"}]}}}}`
		crdText = `"{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: a#s.a.io}, ` +
			`spec: {group: a.io, scope: Cluster, ` +
			`names: {kind: A#, plural: a#s}, versions: [{name: v1, served: true, storage: true,
  schema: {openAPIV3Schema: {type: object}}}]}}"`
	)
	lists := func(pathsAndItems ...string) func(int) fields {
		return func(count int) fields {
			changes := fields{}
			for i := 0; i < len(pathsAndItems); i += 2 {
				changes[pathsAndItems[i]] = list(count, pathsAndItems[i+1])
			}
			return changes
		}
	}
	for _, growth := range []struct {
		name, kind string
		changes    func(count int) fields
	}{
		{"toml-keys", greptime, func(count int) fields { return config(repeat(count, "key#=1\n")) }},
		{"env", greptime, lists("spec.base.main.env", env)},
		{"volumes", greptime, lists("spec.base.volumes", volume, "spec.base.main.volumeMounts", mount)},
		{"env", lmcache, lists("spec.env", env)},
		{"mistyped-env", lmcache, lists("spec.env", `{name: V#, value: true}`)},
		{"volumes", lmcache, lists("spec.volumes", volume, "spec.volumeMounts", mount)},
		{"args", lmcache, lists("spec.extraArgs", "--flag#")},
		{"env", persistence, lists(pod+"containers[0].env", env)},
		{"volumes", persistence, lists(pod+"volumes", volume, pod+"containers[0].volumeMounts", mount)},
		{"containers", persistence, lists(pod+"containers", `{name: c#, image: "a:1"}`)},
		{"terms", persistence, lists("spec.nodeSelectorTerms", `{matchExpressions: [{key: k#, operator: Exists}]}`)},
		{"deployments", pack, lists("workload.deployments", workload)},
		{
			"accounts", pack, lists("permissions",
				`{serviceAccountName: a#, rules: [{verbs: [get], apiGroups: [""], resources: [r#]}]}`),
		},
		{"crds", pack, lists("customResourceDefinitions", crdText)},
	} {
		b.Run(growth.kind+"/"+growth.name, func(b *testing.B) {
			judge := samples.NewJudge(b, growth.kind)
			for _, count := range []int{100, 800} {
				b.Run(fmt.Sprint(count), func(b *testing.B) {
					measure(b, judge, build(b, growth.kind, growth.changes(count)))
					b.ReportMetric(float64(b.Elapsed().Microseconds())/float64(b.N*count), "µs/item")
				})
			}
		})
	}
}
