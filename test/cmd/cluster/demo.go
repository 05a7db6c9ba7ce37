package main

import (
	"context"
	"fmt"
	"os"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"

	"upfront.dev/upfront/test/cluster"
)

const (
	kedaSample = "config/samples/refused/triggerauthentication.yaml"
	awaitReady = "wait --for=condition=Ready gts/metrics --timeout=2m"
	// kedaCRD stands in for KEDA's own, and takes any content.
	kedaCRD = `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: triggerauthentications.keda.sh}
spec:
  group: keda.sh
  scope: Namespaced
  names: {kind: TriggerAuthentication, plural: triggerauthentications}
  versions:
    - {name: v1alpha1, served: true, storage: true,
      schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}
`
)

// installKEDA returns once the catalog's entry has woken.
func installKEDA(ctx context.Context, c *cluster.Cluster) error {
	if _, err := c.Kubectl(ctx, kedaCRD, "apply", "-f", "-"); err != nil {
		return err
	}
	refuses := func(ctx context.Context) (bool, error) {
		output, _ := c.Kubectl(ctx, "", "create", "--dry-run=server", "-f", kedaSample)
		return strings.Contains(output, "[secret-missing]"), nil
	}
	return wait.PollUntilContextTimeout(ctx, 200*time.Millisecond, time.Minute, true, refuses)
}

func demo(ctx context.Context) error {
	dir, err := os.MkdirTemp("", "upfront-demo")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)

	fmt.Println("Starting etcd, the API server, the controller manager and the scheduler on loopback")
	c, err := cluster.Start(ctx, dir)
	if err != nil {
		return err
	}
	defer c.Stop()
	fmt.Println("Installing the chart and starting upfront")
	if _, err := c.Deploy(ctx, "--set", "catalog.mode=enforce"); err != nil {
		return err
	}
	if err := installKEDA(ctx, c); err != nil {
		return err
	}

	for _, step := range []struct {
		say, command string
		refused      bool
	}{
		{"An ordinary Deployment with two typos:", "apply -f config/samples/refused/deployment.yaml", true},
		{"Another operator's resource, here KEDA's:", "apply -f " + kedaSample, true},
		{"One of the built-in kinds, with three faults:", "apply -f config/samples/refused/greptimedbstandalone.yaml", true},
		{"The same, corrected:", "apply -f config/samples/greptimedbstandalone.yaml", false},
		{"It converges (the nodes are simulated, so no container runs):", awaitReady, false},
		{"", "get gts,statefulsets,pods", false},
	} {
		fmt.Printf("\n%s\n", strings.TrimSpace(step.say+"\n$ kubectl "+step.command))
		output, err := c.Kubectl(ctx, "", strings.Fields(step.command)...)
		fmt.Println(output)
		if refused := strings.Contains(output, "denied the request"); refused != step.refused || (err != nil && !refused) {
			return fmt.Errorf("`kubectl %s` did not do what the demo expects", step.command)
		}
	}
	fmt.Println("\nCleaning up. `make up` leaves such a cluster running.")
	return nil
}
