package offline_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"upfront.dev/upfront/cmd/upfront/builtin"
	"upfront.dev/upfront/internal/manifest"
	"upfront.dev/upfront/test/cases"
	"upfront.dev/upfront/webhooks/guards"
	"upfront.dev/upfront/webhooks/offline"
)

var builtinKinds = guards.New(builtin.Guards(), nil, nil)

func read(documents ...string) manifest.Inputs {
	return manifest.Read([]string{manifest.Stdin}, strings.NewReader(strings.Join(documents, "\n---\n")))
}

// found lists each finding as "name severity rule field".
func found(t *testing.T, inputs manifest.Inputs, options offline.Options) []string {
	t.Helper()
	if options.Guards == nil {
		options.Guards = builtinKinds
	}
	result := offline.Run(t.Context(), inputs, options)
	NewWithT(t).Expect(result.Problems).To(BeEmpty())
	var lines []string
	for _, verdict := range result.Verdicts {
		for _, f := range verdict.Findings {
			lines = append(lines, fmt.Sprintf("%s %s %s %s", verdict.Name, f.Severity, f.Rule, f.Path))
		}
	}
	return lines
}

const (
	head = "apiVersion: greptime.io/v1alpha1\nkind: GreptimeDBStandalone\n"
	base = `base: {main: {image: "greptime/greptimedb:v1.1.4"}}`
	wal  = `wal: {raftEngine: {fs: {name: wal, mountPath: /wal, storageSize: 5Gi}}}`
	tls  = `tls: {secretName: tls}`

	walChanged = "db error claim-immutable spec.wal.raftEngine.fs"
)

func db(spec string) string { return head + "metadata: {name: db}\nspec: {" + base + ", " + spec + "}" }

func secret(fields string) string {
	return "apiVersion: v1\nkind: Secret\nmetadata: {name: tls}\n" + fields
}

func TestCases(t *testing.T) {
	t.Parallel()
	for _, c := range cases.Load(t, "*") {
		if c.NeedsCluster {
			continue
		}
		t.Run(c.Name, func(t *testing.T) {
			t.Parallel()
			g := NewWithT(t)
			result := offline.Run(
				t.Context(),
				read(c.Prerequisites, c.Subject),
				offline.Options{Old: read(c.Old), Guards: builtinKinds},
			)
			g.Expect(result.Problems).To(BeEmpty())
			verdict := result.Verdicts[len(result.Verdicts)-1]
			g.Expect(verdict.Fails(false)).To(Equal(c.Verdict == "refuse"), "%v", verdict.Findings)
			if c.Verdict != "accept" {
				g.Expect(verdict.Findings).To(ContainElement(And(
					HaveField("Rule", c.Rule), HaveField("String()", ContainSubstring(c.Field)),
					HaveField("Severity", BeEquivalentTo(map[string]string{"refuse": "error", "warn": "warning"}[c.Verdict])))))
			}
		})
	}
}

func TestTOMLSyntaxAgreesWithTOMLTest(t *testing.T) {
	t.Parallel()
	g := NewWithT(t)
	count := 0
	for line := range strings.Lines(cases.Public(t, "toml-test/cases.jsonl")["cases.jsonl"]) {
		var file struct {
			Name  string
			Valid bool
			TOML  json.RawMessage
		}
		g.Expect(json.Unmarshal([]byte(line), &file)).To(Succeed())
		findings := found(t, read(fmt.Sprintf(`{"apiVersion": "greptime.io/v1alpha1", "kind": "GreptimeDBStandalone",
			"metadata": {"name": "db"}, "spec": {"base": {"main": {"image": "a:1"}}, "config": %s}}`, file.TOML)),
			offline.Options{})
		g.Expect(slices.Contains(findings, "db error toml-syntax spec.config")).To(Equal(!file.Valid), file.Name)
		count++
	}
	g.Expect(count).To(Equal(751))
}

func TestWhatEtcdWouldNotStoreIsRefusedOffline(t *testing.T) {
	t.Parallel()
	withEnv := func(count, name, value int) manifest.Inputs {
		var env strings.Builder
		for i := range count {
			fmt.Fprintf(&env, "{name: E%0*d, value: %s},", name, i, strings.Repeat("v", value))
		}
		return read(
			head + "metadata: {name: db}\n" +
				"spec: {base: {main: {image: 'greptime/greptimedb:v1.1.4', env: [" + env.String() + "]}}}",
		)
	}
	for name, c := range map[string]struct {
		old, input manifest.Inputs
		refused    bool
	}{
		"a resource below the limit":   {input: withEnv(1, 1, 1_535_000)},
		"a resource past it":           {input: withEnv(1, 1, 1_560_000), refused: true},
		"a stored one that shrinks":    {old: withEnv(1, 1, 1_560_000), input: withEnv(1, 1, 1_550_000)},
		"a stored one that grows":      {old: withEnv(1, 1, 1_550_000), input: withEnv(1, 1, 1_560_000), refused: true},
		"a child with too many fields": {input: withEnv(100, 10_000, 1), refused: true},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			want := BeEmpty()
			if c.refused {
				want = ConsistOf(HavePrefix("db error document-limit spec"))
			}
			NewWithT(t).Expect(found(t, c.input, offline.Options{Old: c.old})).To(want)
		})
	}
}

func TestFindings(t *testing.T) {
	t.Parallel()
	spec := "\nspec: {" + base + "}"
	lastApplied := func(json string) string {
		return head + fmt.Sprintf(
			"metadata: {name: db, uid: a, annotations: {kubectl.kubernetes.io/last-applied-configuration: %q}}\n",
			json,
		) +
			"spec: {" + base + ", " + wal + "}\nstatus: {observedGeneration: 1}"
	}
	for name, c := range map[string]struct {
		old, inputs, want []string
	}{
		"null is as if absent": {inputs: []string{db("mysqlPort: null, tls: null")}},
		"status is not judged": {inputs: []string{db("") + "\nstatus: {observedGeneration: a}"}},
		"a map emptied of mistyped values is not also empty": {
			inputs: []string{"apiVersion: cozystack.io/v1alpha1\nkind: WorkloadMonitor\n" +
				"metadata: {name: m}\nspec: {selector: {a: 1}}"},
			want: []string{"m error schema spec.selector.a"},
		},
		"metadata is a string": {inputs: []string{head + "metadata: db" + spec}, want: []string{" error schema metadata"}},
		"metadata is absent":   {inputs: []string{head + spec}, want: []string{" error schema metadata.name"}},
		"the name is a number": {
			inputs: []string{head + "metadata: {name: 1}" + spec}, want: []string{"1 error schema metadata.name"},
		},
		"labels are a list": {
			inputs: []string{head + "metadata: {name: db, labels: [a]}" + spec},
			want:   []string{"db error schema metadata.labels"},
		},
		"a finalizer is a number": {
			inputs: []string{head + "metadata: {name: db, finalizers: [1]}" + spec},
			want:   []string{"db error schema metadata.finalizers[0]"},
		},
		"metadata has a typo": {
			inputs: []string{head + "metadata: {name: db, lables: {}}" + spec},
			want:   []string{"db error schema metadata.lables"},
		},
		"spec is a list": {
			inputs: []string{head + "metadata: {name: db}\nspec: [a]"}, want: []string{"db error schema spec"},
		},
		"another version": {
			inputs: []string{strings.Replace(db(""), "v1alpha1", "v1", 1)}, want: []string{"db error api-version apiVersion"},
		},
		"another group of the maker": {
			inputs: []string{"apiVersion: lmcache.ai/v1alpha1\nkind: LMCacheEngine\nmetadata: {name: kv}"},
			want:   []string{"kv error api-version apiVersion"},
		},
		"a near group that a CRD defines": {inputs: []string{
			"apiVersion: lmcache.ai/v1\nkind: LMCacheEngine\nmetadata: {name: kv}", `
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: lmcacheengines.lmcache.ai}
spec:
  group: lmcache.ai
  scope: Namespaced
  names: {kind: LMCacheEngine, plural: lmcacheengines}
  versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]`}},
		"another maker's kind": {inputs: []string{"apiVersion: example.com/v1\nkind: Persistence\nmetadata: {name: p}"}},

		"data and stringData add up": {inputs: []string{db(tls), secret("data: {tls.crt: YQ==}\nstringData: {tls.key: a}")}},
		"SOPS leaves the keys": {
			inputs: []string{db(tls), secret("data: {tls.crt: 'ENC[a]', tls.key: 'ENC[b]'}\nsops: {version: 3.9.0}")},
		},
		"an old Secret counts": {
			old: []string{secret("data: {tls.crt: YQ==, tls.key: YQ==}")}, inputs: []string{db(tls)},
		},
		"stringData wins": {
			inputs: []string{db(tls), secret("data: {tls.crt: YQ==, tls.key: YQ==}\nstringData: {tls.key: ''}")},
			want:   []string{"db error secret-key spec.tls.secretName"},
		},

		"a repeat is an update": {inputs: []string{db(wal), db("")}, want: []string{walChanged}},
		"a refused one is not stored": {
			inputs: []string{db(wal + ", mysqlPort: 4000"), db("")}, want: []string{"db error port-clash spec.mysqlPort"},
		},
		"an old fault is ratcheted": {
			old: []string{db("mysqlPort: 4000")}, inputs: []string{db("mysqlPort: 4000, rpcPort: 5001")},
			want: []string{"db warning port-clash spec.mysqlPort"},
		},
		"what another has set is kept": {old: []string{lastApplied(`{"spec": {}}`)}, inputs: []string{db("")}},
		"what kubectl has set is not": {
			old: []string{lastApplied(`{"spec": {"wal": {}}}`)}, inputs: []string{db("")}, want: []string{walChanged},
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			NewWithT(t).Expect(found(t, read(c.inputs...), offline.Options{Old: read(c.old...)})).To(Equal(c.want))
		})
	}
}

func TestFilesWithTheSameObjectAreJudgedApart(t *testing.T) {
	t.Parallel()
	g, dir := NewWithT(t), t.TempDir()
	for name, text := range map[string]string{
		"a.yaml": db(tls+", "+wal) + "\n---\n" + secret("stringData: {tls.crt: a, tls.key: a}"),
		"b.yaml": db(tls) + "\n---\n" + secret("stringData: {tls.crt: a}"),
	} {
		g.Expect(os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600)).To(Succeed())
	}
	g.Expect(found(t, manifest.Read([]string{dir}, nil), offline.Options{})).
		To(ConsistOf("db warning not-checked metadata.name", "db error secret-key spec.tls.secretName"))
}
