//go:build node

package node_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"upfront.dev/upfront/controllers"
	"upfront.dev/upfront/test/cluster"
	"upfront.dev/upfront/test/e2e"
	"upfront.dev/upfront/test/node/sandbox"
)

// suite has the chart installed with its default values. The tests take turns, since some restart upfront.
var suite e2e.Suite

func TestMain(m *testing.M) {
	os.Exit(sandbox.Run(func(dir string) int {
		ctx := context.Background()
		code := 1
		if err := install(ctx, dir); err != nil {
			fmt.Println(err)
		} else {
			code = m.Run()
		}
		if code != 0 {
			saveState(ctx, dir)
		}
		return code
	}))
}

func install(ctx context.Context, dir string) (err error) {
	suite.Cluster, err = startNode(ctx, dir)
	if err != nil {
		return err
	}
	if err := suite.Install(ctx); err != nil {
		return err
	}
	if err := awaitRollout(ctx); err != nil {
		return err
	}
	return suite.AwaitWebhooks(ctx)
}

func awaitRollout(ctx context.Context) error {
	_, err := suite.KubectlIn(ctx, cluster.Namespace, "", "rollout", "status", "deployment/upfront",
		"--timeout="+e2e.Patience.String())
	return err
}

// saveState keeps what explains a failure, and would go with the sandbox.
func saveState(ctx context.Context, dir string) {
	_ = os.RemoveAll(filepath.Join(dir, "etcd"))
	_ = os.CopyFS(filepath.Join(dir, "pods"), os.DirFS("/var/log/pods"))
	if suite.Cluster != nil {
		state, _ := suite.Kubectl(ctx, "", "get", "nodes,pods,events", "--all-namespaces", "-o", "wide")
		_ = os.WriteFile(filepath.Join(dir, "state.txt"), []byte(state), 0o600)
	}
}

// pods lists those of the scope's namespace.
func pods(s *e2e.Scope) []corev1.Pod {
	s.T.Helper()
	var list corev1.PodList
	s.Expect(s.Client.List(s.T.Context(), &list, client.InNamespace(s.Namespace))).To(Succeed())
	return list.Items
}

func readyPods(s *e2e.Scope) []corev1.Pod {
	s.T.Helper()
	return slices.DeleteFunc(pods(s), func(pod corev1.Pod) bool { return !controllers.PodReady(&pod) })
}
