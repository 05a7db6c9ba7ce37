package serve

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"github.com/spf13/cobra"
)

func validate(g Gomega, flags string) error {
	var options Options
	cmd := &cobra.Command{}
	options.addTo(cmd)
	g.Expect(cmd.ParseFlags(strings.Fields("--namespace upfront-system " + flags))).To(Succeed())
	return options.Validate()
}

func TestSoundOptionsAreAccepted(t *testing.T) {
	t.Parallel()
	g := NewWithT(t)
	for _, flags := range []string{
		"",
		"--mode LMCacheEngine=converge,WorkloadMonitor=guard,ServicePackage=off --takeover LMCacheEngine",
		"--audit-interval 0",
		"--audit-interval 1s --path-validity 10s --certificate-validity 1s --ca-validity 1s",
		"--client-ca-file ca.crt --client-name kube-apiserver",
	} {
		g.Expect(validate(g, flags)).To(Succeed(), flags)
	}
}

func TestEveryFaultOfTheOptionsIsToldAtOnce(t *testing.T) {
	t.Parallel()
	g := NewWithT(t)
	var allFlags string
	var allFaults []any
	for flags, fault := range map[string]string{
		"--mode Widget=guard":          `--mode: "Widget" is not a built-in kind; use one of GreptimeDBStandalone, `,
		"--mode LMCacheEngine=on":      `--mode: "on" is not a mode`,
		"--takeover WorkloadMonitor":   `--takeover: "WorkloadMonitor" is not a kind that --mode sets to converge`,
		"--namespace=":                 "--namespace must name",
		"--exempt-namespace a,Kube_*":  `--exempt-namespace: no namespace can be named "Kube_*"`,
		"--path-validity 9s":           "--path-validity must be 10 seconds or more",
		"--ca-validity 1h":             "--ca-validity no shorter",
		"--audit-interval -1h":         "--audit-interval must be a second or more",
		"--client-name kube-apiserver": "--client-name needs --client-ca-file",
		"--catalog loud":               `"loud"`,
	} {
		g.Expect(faults(validate(g, flags))).To(ConsistOf(ContainSubstring(fault)), flags)
		allFlags += " " + flags
		allFaults = append(allFaults, ContainSubstring(fault))
	}
	g.Expect(faults(validate(g, allFlags))).To(ConsistOf(allFaults...))
}

func faults(err error) []string {
	if err == nil {
		return nil
	}
	return strings.Split(err.Error(), "\n")
}
