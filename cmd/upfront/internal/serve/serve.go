// Package serve runs the webhooks and the controllers in one process.
package serve

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"os"
	"os/signal"
	"syscall"

	"github.com/go-logr/logr"
	"github.com/spf13/cobra"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/klog/v2"
	"sigs.k8s.io/controller-runtime/pkg/healthz"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	metricsserver "sigs.k8s.io/controller-runtime/pkg/metrics/server"
	"sigs.k8s.io/controller-runtime/pkg/webhook"

	"upfront.dev/upfront/certs"
	"upfront.dev/upfront/cmd/upfront/builtin"
	"upfront.dev/upfront/cmd/upfront/internal/gctuner"
	"upfront.dev/upfront/controllers"
	"upfront.dev/upfront/internal/discovery"
	"upfront.dev/upfront/internal/version"
	"upfront.dev/upfront/webhooks"
	"upfront.dev/upfront/webhooks/secretpath"
)

// name is that of the Service, the webhook configurations and the Lease.
const name = "upfront"

// Command returns `upfront serve`.
func Command() *cobra.Command {
	var options Options
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Run the webhooks and the controllers",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := options.Validate(); err != nil {
				return err
			}
			var level slog.Level
			if err := level.UnmarshalText([]byte(options.LogLevel)); err != nil {
				return fmt.Errorf("--log-level: %q is not debug, info or error", options.LogLevel)
			}
			logger := logr.FromSlogHandler(slog.NewJSONHandler(cmd.ErrOrStderr(), &slog.HandlerOptions{Level: level}))
			log.SetLogger(logger)
			klog.SetLogger(logger)

			ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM)
			// A second signal ends the process at once.
			context.AfterFunc(ctx, stop)
			return run(ctx, options)
		},
	}
	options.addTo(cmd)
	return cmd
}

// run serves until ctx ends and the webhooks have drained.
func run(ctx context.Context, options Options) error {
	config, err := clientcmd.BuildConfigFromFlags("", options.Kubeconfig)
	if err != nil {
		return fmt.Errorf("outside a pod, --kubeconfig must name a cluster: %w", err)
	}
	// The API server's own fairness applies. Throttling here would outlast the webhooks' deadline.
	config.QPS = -1
	config.UserAgent = name + "/" + version.String()
	// Dry-runs draw warnings that are about users' objects, not about upfront.
	config.WarningHandlerWithContext = rest.NoWarnings{}

	var collector gctuner.Server
	config.Wrap(collector.WatchPatches)
	go collector.Run(ctx)
	serving := &certs.Serving{}
	port := http.NewServeMux()
	server, err := newWebhookServer(options, serving, port)
	if err != nil {
		return err
	}
	mgr, err := newManager(ctx, config, options)
	if err != nil {
		return err
	}
	paths, err := secretpath.Setup(mgr, secretpath.Options{
		Namespace: options.Namespace, Declared: name, Published: name + "-policies", Period: options.PathValidity,
	})
	if err != nil {
		return err
	}
	admission, err := addAdmission(ctx, mgr, paths, options)
	if err != nil {
		return err
	}
	// This server never listens. It routes the plain paths, and so no secret one becomes a metric's label.
	routes := webhook.NewServer(webhook.Options{})
	for path, handler := range webhooks.Handlers(admission) {
		routes.Register(path, collector.Watch(handler))
	}
	drain := &drain{delay: options.ShutdownDelay}
	port.Handle("/", drain.wrap(paths.Protect(routes.WebhookMux())))
	err = errors.Join(
		addCertificate(mgr, serving, options),
		mgr.AddHealthzCheck("ping", healthz.Ping),
		mgr.AddReadyzCheck("certificate", serving.Ready),
		mgr.AddReadyzCheck("caches", func(r *http.Request) error {
			if !mgr.GetCache().WaitForCacheSync(r.Context()) {
				return errors.New("the caches have not synced")
			}
			return nil
		}),
		mgr.AddReadyzCheck("running", drain.ready),
	)
	if err != nil {
		return err
	}
	log.Log.Info("Starting", "version", version.String(), "modes", options.Modes)
	return drain.run(ctx, mgr, server)
}

func newManager(ctx context.Context, config *rest.Config, options Options) (*discovery.Manager, error) {
	scheme, err := builtin.Scheme()
	if err != nil {
		return nil, err
	}
	mgr, err := manager.New(config, manager.Options{
		Scheme: scheme, Cache: controllers.CacheOptions(), MapperProvider: controllers.NewMapper,
		Metrics:                metricsserver.Options{BindAddress: options.MetricsAddress},
		HealthProbeBindAddress: options.HealthAddress,

		LeaderElection: options.LeaderElect, LeaderElectionID: name, LeaderElectionNamespace: options.Namespace,
		LeaderElectionReleaseOnCancel: true,
	})
	if err != nil {
		return nil, err
	}
	return discovery.Attach(ctx, mgr)
}
