// Package monitoring_test tests the chart's alerts and its dashboard.
package monitoring_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"github.com/prometheus/client_golang/prometheus"
	"sigs.k8s.io/controller-runtime/pkg/metrics"
	"sigs.k8s.io/yaml"

	"upfront.dev/upfront/internal/fieldpath"
	_ "upfront.dev/upfront/internal/metrics"
)

func promtool(t *testing.T, args ...string) {
	t.Helper()
	output, err := exec.CommandContext(t.Context(), "../../.tools/bin/promtool", args...).CombinedOutput()
	NewWithT(t).Expect(err).NotTo(HaveOccurred(), string(output))
}

func TestAlerts(t *testing.T) { promtool(t, "test", "rules", "testdata/alerts_test.yaml") }

func queries(t *testing.T, file string) (all []string) {
	t.Helper()
	g := NewWithT(t)
	text, err := os.ReadFile(filepath.Join("../../config/chart/files", file))
	g.Expect(err).NotTo(HaveOccurred())
	var tree any
	g.Expect(yaml.Unmarshal(text, &tree)).To(Succeed())
	for _, path := range (fieldpath.Pattern{fieldpath.AnyDepth, "expr"}).Find(tree) {
		query, _ := path.Lookup(tree)
		all = append(all, strings.ReplaceAll(query.(string), "$__rate_interval", "5m"))
	}
	g.Expect(all).NotTo(BeEmpty())
	return all
}

func TestEveryQueryParsesAndNamesMetricsThatExist(t *testing.T) {
	g := NewWithT(t)
	descriptions := make(chan *prometheus.Desc, 1000)
	metrics.Registry.(prometheus.Collector).Describe(descriptions)
	close(descriptions)
	exported := []string{"up"}
	for description := range descriptions {
		name := regexp.MustCompile(`fqName: "(\w+)"`).FindStringSubmatch(description.String())[1]
		exported = append(exported, name, name+"_bucket")
	}

	rules := "groups:\n- name: all\n  rules:\n"
	for i, query := range append(queries(t, "alerts.yaml"), queries(t, "dashboard.json")...) {
		named := regexp.MustCompile(`\bup(front_\w+)?\b`).FindAllString(query, -1)
		g.Expect(named).To(HaveEach(BeElementOf(exported)), query)
		rules += fmt.Sprintf("  - {record: query%d, expr: %q}\n", i, query)
	}
	file := filepath.Join(t.TempDir(), "rules.yaml")
	g.Expect(os.WriteFile(file, []byte(rules), 0o600)).To(Succeed())
	promtool(t, "check", "rules", file)
}
