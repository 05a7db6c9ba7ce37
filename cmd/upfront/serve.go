package main

import (
	"fmt"
	"log/slog"
	"time"

	"github.com/go-logr/logr"
	"github.com/spf13/cobra"
	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/klog/v2"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"upfront.dev/upfront/cmd/upfront/internal/serve"
)

func serveCommand() *cobra.Command {
	var options serve.Options
	var kubeconfig, logLevel string
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Run the webhooks and the controllers",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := options.Validate(); err != nil {
				return err
			}
			var level slog.Level
			if err := level.UnmarshalText([]byte(logLevel)); err != nil {
				return fmt.Errorf("--log-level: %q is not debug, info or error", logLevel)
			}
			logger := logr.FromSlogHandler(slog.NewJSONHandler(cmd.ErrOrStderr(), &slog.HandlerOptions{Level: level}))
			log.SetLogger(logger)
			klog.SetLogger(logger)

			config, err := clientcmd.BuildConfigFromFlags("", kubeconfig)
			if err != nil {
				return fmt.Errorf("outside a pod, --kubeconfig must name a cluster: %w", err)
			}
			return serve.Run(cmd.Context(), config, options)
		},
	}
	const day = 24 * time.Hour
	flags := cmd.Flags()
	flags.StringVar(&kubeconfig, "kubeconfig", "", "the cluster to serve; by default the one that this pod runs in")
	flags.StringVar(&logLevel, "log-level", "info", "debug, info or error")
	flags.StringVar(&options.Namespace, "namespace", "", "the namespace that upfront is installed in")
	flags.StringToStringVar(&options.Modes, "mode", nil, "KIND=off, guard or converge; repeatable; a kind left out is off")
	flags.StringSliceVar(&options.Takeover, "takeover", nil, "a converged kind whose CRD is replaced if it is another operator's; repeatable")
	flags.BoolVar(&options.InstallCRDs, "install-crds", true, "create and upgrade upfront's CRDs")
	flags.BoolVar(&options.InstallOpenReports, "install-openreports", true, "count the OpenReports CRDs among those, unless another tool has them")
	flags.StringSliceVar(&options.PolicyClusterKinds, "policy-cluster-kind", nil,
		"a cluster-scoped kind of Kubernetes that a Policy may match, as Kind or Kind.group; repeatable")
	flags.StringSliceVar(&options.ExemptNamespaces, "exempt-namespace", nil,
		"a namespace that policies and the catalog leave alone, like kube-system and upfront's own; repeatable")
	flags.StringVar(&options.Catalog.Mode, "catalog", "off", "the mode of the catalog's entries: off, warn or enforce")
	flags.StringToStringVar(&options.Catalog.Entries, "catalog-entry", nil, "ENTRY=off, warn or enforce; repeatable")
	flags.BoolVar(&options.Catalog.Rehearse, "catalog-rehearsal", true, "dry-run the pods of workloads, which takes the right to create pods")
	flags.DurationVar(&options.AuditInterval, "audit-interval", time.Hour, "how often all stored objects are judged again, or 0 for no audit")
	flags.StringVar(&options.WebhookAddress, "webhook-address", ":9443", "where the webhooks listen")
	flags.StringVar(&options.MetricsAddress, "metrics-address", ":8080", `where /metrics listens, or "0" for nowhere`)
	flags.StringVar(&options.HealthAddress, "health-address", ":8081", "where /healthz and /readyz listen")
	flags.BoolVar(&options.LeaderElect, "leader-elect", true, "converge only while holding the Lease")
	flags.DurationVar(&options.ShutdownDelay, "shutdown-delay", 5*time.Second, "how long to keep answering after SIGTERM, or after losing the Lease and readiness")
	flags.StringVar(&options.TLSSecret, "tls-secret", "", "a TLS Secret to serve; by default upfront manages its own CA")
	flags.DurationVar(&options.CAValidity, "ca-validity", 5*365*day, "the life of the self-managed CA")
	flags.DurationVar(&options.CertificateValidity, "certificate-validity", 7*day, "the life of a certificate from that CA")
	flags.DurationVar(&options.PathValidity, "path-validity", 15*time.Minute, "how long a webhook keeps its secret path at most")
	flags.StringVar(&options.ClientCAFile, "client-ca-file", "", "require a client certificate that this CA has signed")
	flags.StringSliceVar(&options.ClientNames, "client-name", nil, "require that certificate to have one of these common names")
	return cmd
}
