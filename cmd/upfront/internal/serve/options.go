package serve

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/validation"

	"upfront.dev/upfront/cmd/upfront/builtin"
	"upfront.dev/upfront/webhooks/guards"
)

// The modes of a built-in kind.
const (
	modeOff      = "off"
	modeGuard    = "guard"
	modeConverge = "converge"
)

// Options are the flags of `upfront serve`.
type Options struct {
	// Namespace is upfront's own.
	Namespace string
	// Modes maps built-in kinds to off, guard or converge. A kind that is left out is off.
	Modes map[string]string
	// Takeover names the kinds that converge even if their CRD is another operator's, which is then replaced.
	Takeover []string
	// InstallCRDs is false if all CRDs are applied by other means, and InstallOpenReports if those for reports are.
	InstallCRDs, InstallOpenReports bool

	// ExemptNamespaces are left alone by policies and the catalog.
	ExemptNamespaces []string
	// PolicyClusterKinds are the cluster-scoped kinds of Kubernetes that a Policy may match.
	PolicyClusterKinds []string
	Catalog            guards.CatalogSettings
	// AuditInterval is how often all stored objects are judged again. Zero turns the audit off.
	AuditInterval time.Duration

	WebhookAddress, MetricsAddress, HealthAddress string
	LeaderElect                                   bool
	ShutdownDelay                                 time.Duration

	// TLSSecret holds the serving certificate. Without it upfront manages a CA.
	TLSSecret                       string
	CAValidity, CertificateValidity time.Duration
	// PathValidity is how long a webhook keeps its secret path at most.
	PathValidity time.Duration
	// ClientCAFile, if set, verifies the API server's client certificate, which must be for one of ClientNames if any are given.
	ClientCAFile string
	ClientNames  []string
}

// Validate returns every fault of the options.
func (o Options) Validate() error {
	errs := []error{o.Catalog.Validate()}
	var kinds []string
	for _, kind := range builtin.Kinds {
		kinds = append(kinds, kind.Name())
	}
	for kind, mode := range o.Modes {
		if !slices.Contains(kinds, kind) {
			errs = append(errs, fmt.Errorf("--mode: %q is not a built-in kind; use one of %s", kind, strings.Join(kinds, ", ")))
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
	for _, namespace := range o.ExemptNamespaces {
		if len(validation.IsDNS1123Label(namespace)) > 0 {
			errs = append(errs, fmt.Errorf("--exempt-namespace: no namespace can be named %q", namespace))
		}
	}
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
