package cluster

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
)

// KubernetesServiceIP is where pods look for the API server.
const KubernetesServiceIP = "10.96.0.1"

const plainSchedulerConfig = `
apiVersion: kubescheduler.config.k8s.io/v1
kind: KubeSchedulerConfiguration
clientConnection: {kubeconfig: %q}
leaderElection: {leaderElect: false}
`

// StartForRealNode starts a control plane that simulates nothing, for a kubelet to join.
// The caller must be in a network namespace of its own, which has KubernetesServiceIP as a local address.
func StartForRealNode(ctx context.Context, dir string) (*Cluster, error) {
	c := &Cluster{Dir: dir, address: net.JoinHostPort(KubernetesServiceIP, "443")}
	scheduler := c.file("plain-scheduler.yaml")
	if err := os.WriteFile(scheduler, fmt.Appendf(nil, plainSchedulerConfig, c.file("kubeconfig")), 0o600); err != nil {
		return nil, err
	}
	c.overrides = map[string][]string{
		"kube-apiserver": {
			"--bind-address=" + KubernetesServiceIP, "--kubelet-preferred-address-types=InternalIP",
			// Each connection to a webhook goes to a ready endpoint of its Service, as it would through kube-proxy.
			"--egress-selector-config-file=", "--enable-aggregator-routing",
			// The controller that would lift the taint of a new node does not run.
			"--disable-admission-plugins=TaintNodesByCondition",
		},
		"kube-scheduler": {"--config=" + scheduler},
	}
	if _, err := c.start(ctx); err != nil {
		c.Stop()
		return nil, err
	}
	return c, nil
}

// StartDaemon runs a program until the cluster stops, and returns once ready returns nil.
func (c *Cluster) StartDaemon(ctx context.Context, path string, args []string, ready func(context.Context) error) error {
	name := filepath.Base(path)
	p, err := c.startProcess(name, path, nil, args...)
	if err != nil {
		return err
	}
	return await(ctx, name, func(ctx context.Context) error { return errors.Join(p.alive(), ready(ctx)) })
}
