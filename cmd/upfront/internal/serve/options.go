package serve

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"upfront.dev/upfront/cmd/upfront/builtin"
	"upfront.dev/upfront/cmd/upfront/internal/cliflags"
	"upfront.dev/upfront/webhooks/guards"
)

// The modes of a built-in kind.
const (
	modeOff      = "off"
	modeGuard    = "guard"
	modeConverge = "converge"
)

// Options are the flags of `upfront serve`, whose help says what they mean.
type Options struct {
	Kubeconfig, LogLevel, Namespace string

	Modes                           map[string]string
	Takeover                        []string
	InstallCRDs, InstallOpenReports bool

	ExemptNamespaces, PolicyClusterKinds []string
	Catalog                              guards.CatalogSettings
	AuditInterval, AuditEventDelay       time.Duration

	WebhookAddress, MetricsAddress, HealthAddress string
	LeaderElect                                   bool
	ShutdownDelay                                 time.Duration

	TLSSecret, ClientCAFile                       string
	ClientNames                                   []string
	CAValidity, CertificateValidity, PathValidity time.Duration
}

func (o *Options) addTo(cmd *cobra.Command) {
	const day = 24 * time.Hour
	f := cmd.Flags()
	f.StringVar(&o.Kubeconfig, "kubeconfig", "", "the cluster to serve; by default the one that this pod runs in")
	f.StringVar(&o.LogLevel, "log-level", "info", "debug, info or error")
	f.StringVar(&o.Namespace, "namespace", "", "the namespace that upfront is installed in")
	f.StringToStringVar(&o.Modes, "mode", nil, "KIND=off, guard or converge; repeatable; a kind left out is off")
	f.StringSliceVar(&o.Takeover, "takeover", nil,
		"a converged kind whose CRD is replaced if it is another operator's; repeatable")
	f.BoolVar(&o.InstallCRDs, "install-crds", true, "create and upgrade upfront's CRDs")
	f.BoolVar(&o.InstallOpenReports, "install-openreports", true,
		"count the OpenReports CRDs among those, unless another tool has them")
	f.StringSliceVar(&o.PolicyClusterKinds, "policy-cluster-kind", nil,
		"a cluster-scoped kind of Kubernetes that a Policy may match, as Kind or Kind.group; repeatable")
	f.StringSliceVar(&o.ExemptNamespaces, "exempt-namespace", nil,
		"a namespace that policies and the catalog leave alone, like kube-system and upfront's own; repeatable")
	f.StringVar(&o.Catalog.Mode, "catalog", "off", "the mode of the catalog's entries: off, warn or enforce")
	f.StringToStringVar(&o.Catalog.Entries, "catalog-entry", nil, "ENTRY=off, warn or enforce; repeatable")
	f.StringToStringVar(&o.Catalog.Rules, "catalog-rule", nil, "RULE=off, warn or enforce; repeatable")
	f.BoolVar(&o.Catalog.Rehearse, "catalog-rehearsal", true,
		"dry-run the pods of workloads, which takes the right to create pods")
	f.DurationVar(&o.AuditInterval, "audit-interval", time.Hour,
		"how often all stored objects are judged again, or 0 for no audit")
	f.DurationVar(&o.AuditEventDelay, "audit-event-delay", time.Minute, "how long a fault must last to get an Event")
	f.StringVar(&o.WebhookAddress, "webhook-address", ":9443", "where the webhooks listen")
	f.StringVar(&o.MetricsAddress, "metrics-address", ":8080", `where /metrics listens, or "0" for nowhere`)
	f.StringVar(&o.HealthAddress, "health-address", ":8081", "where /healthz and /readyz listen")
	f.BoolVar(&o.LeaderElect, "leader-elect", true, "converge only while holding the Lease")
	f.DurationVar(&o.ShutdownDelay, "shutdown-delay", 5*time.Second,
		"how long to keep answering after SIGTERM, or after losing the Lease and readiness")
	f.StringVar(&o.TLSSecret, "tls-secret", "", "a TLS Secret to serve; by default upfront manages its own CA")
	f.DurationVar(&o.CAValidity, "ca-validity", 5*365*day, "the life of the self-managed CA")
	f.DurationVar(&o.CertificateValidity, "certificate-validity", 7*day, "the life of a certificate from that CA")
	f.DurationVar(&o.PathValidity, "path-validity", 15*time.Minute, "how long a webhook keeps its secret path at most")
	f.StringVar(&o.ClientCAFile, "client-ca-file", "", "require a client certificate that this CA has signed")
	f.StringSliceVar(&o.ClientNames, "client-name", nil, "require that certificate to have one of these common names")
}

// Validate returns every fault of the options.
func (o *Options) Validate() error {
	errs := []error{o.Catalog.Validate()}
	var kinds []string
	for _, kind := range builtin.Kinds {
		kinds = append(kinds, kind.Name())
	}
	for kind, mode := range o.Modes {
		if !slices.Contains(kinds, kind) {
			known := strings.Join(kinds, ", ")
			errs = append(errs, fmt.Errorf("--mode: %q is not a built-in kind; use one of %s", kind, known))
		}
		if mode != modeOff && mode != modeGuard && mode != modeConverge {
			errs = append(errs, fmt.Errorf("--mode: %q is not a mode; use off, guard or converge", mode))
		}
	}
	for _, kind := range o.Takeover {
		if o.Modes[kind] != modeConverge {
			errs = append(errs, fmt.Errorf("--takeover: %q is not a kind that --mode sets to converge", kind))
		}
	}
	if o.PathValidity < 10*time.Second {
		errs = append(errs, errors.New("--path-validity must be 10 seconds or more"))
	}
	if o.Namespace == "" {
		errs = append(errs, errors.New("--namespace must name the namespace that upfront is installed in"))
	}
	errs = append(errs, cliflags.ValidateNamespaces("--exempt-namespace", o.ExemptNamespaces...))
	if o.CertificateValidity < time.Second || o.CAValidity < o.CertificateValidity {
		errs = append(errs, errors.New("--certificate-validity must be a second or more, and --ca-validity no shorter"))
	}
	if o.AuditInterval != 0 && o.AuditInterval < time.Second {
		errs = append(errs, errors.New("--audit-interval must be a second or more, or 0 for no audit"))
	}
	if len(o.ClientNames) > 0 && o.ClientCAFile == "" {
		errs = append(errs, errors.New("--client-name needs --client-ca-file"))
	}
	return errors.Join(errs...)
}
