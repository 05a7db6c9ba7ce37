package agreement_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
)

func renderedArgs(t *testing.T, spec string) []string {
	t.Helper()
	all := children(t, standalone(t, spec))
	return all[len(all)-1].Object.(*appsv1.StatefulSet).Spec.Template.Spec.Containers[0].Args
}

// The policy judges the rendered arguments as if an author had written them.
func TestThePolicyKnowsTheRenderedFlags(t *testing.T) {
	for _, image := range []string{
		"greptime/greptimedb:v0.9.5", "mirror.example:5000/greptimedb-centos:v0.11.3", "greptime/greptimedb:v0.12.0",
		"greptime/greptimedb:v1.1.4",
	} {
		for _, tls := range []string{"", "tls: {secretName: cert}"} {
			g := NewWithT(t)
			spec := fmt.Sprintf("base: {main: {image: %q}}, %s", image, tls)
			args, err := json.Marshal(renderedArgs(t, spec))
			g.Expect(err).NotTo(HaveOccurred())
			written := standalone(t, fmt.Sprintf("base: {main: {image: %q, args: %s}}", image, args)).Object
			g.Expect(evaluate(t, `[finding | some finding in policy.deny["command-line"]]`, written)).To(Equal("[]"), spec)

			// The policy leaves the addresses to its rules on ports.
			const flags = `{sets: [flag.value | not endswith(sets, "addr")] | some sets, flag in policy.flags}`
			g.Expect(evaluate(t, flags, standalone(t, spec).Object)).To(Equal(evaluate(t, flags, written)), spec)
		}
	}
}

func TestOnlyOldOfficialImagesGetTheOldFlag(t *testing.T) {
	for _, image := range []string{
		"greptime/greptimedb:v0.12.0", "greptime/greptimedb:v0.110.0", "greptime/greptimedb:latest", "example.com/own:v0.1.0",
	} {
		NewWithT(t).Expect(renderedArgs(t, fmt.Sprintf("base: {main: {image: %q}}", image))).
			To(ContainElement("--rpc-bind-addr"), image)
	}
}

func TestBothTakeTheSameValuesForCredentials(t *testing.T) {
	values := map[[2]string]bool{
		{"user_provider", "static_user_provider:cmd:a=canary"}:          true,
		{"user_provider", "static_user_provider:a=canary"}:              true,
		{"user_provider", "static_user_provider:file:/a=canary"}:        false,
		{"user_provider", "watch_file_user_provider:/a=canary"}:         false,
		{"logging.otlp_headers.x-greptime-db-name", "canary"}:           false,
		{"export_metrics.remote_write.headers.Authorization", "canary"}: true,
	}
	for header := range strings.FieldsSeq(`Authorization Cookie x-credential uptrace-dsn X-API-KEY
		x-password x-secret x-signature x-honeycomb-team x-token`) {
		values[[2]string{"logging.otlp_headers." + header, "canary"}] = true
	}
	for entry, isCredential := range values {
		g, name, value := NewWithT(t), entry[0], entry[1]
		judged := evaluate(t, fmt.Sprintf("count([1 | policy.is_credential(%q, %q)])", name, value), map[string]any{})
		g.Expect(judged == "1").To(Equal(isCredential), "the policy on %v", entry)
		public := publicConfig(t, standalone(t, fmt.Sprintf("config: %q", fmt.Sprintf("%s = %q", name, value))))
		g.Expect(strings.Contains(public, "canary")).NotTo(Equal(isCredential), "the ConfigMap with %v", entry)
	}
}
