//go:build node

package node_test

import (
	"encoding/json"
	"fmt"
	"os"
	"testing"

	. "github.com/onsi/gomega"
	"github.com/pelletier/go-toml/v2"

	"upfront.dev/upfront/test/e2e"
)

// A local volume starts as root's, like a new disk, and the kubelet hands it to the pod's fsGroup.
// It is reserved, since other tests leave claims that would take it.
const localVolume = `apiVersion: v1
kind: PersistentVolume
metadata: {name: %[1]s}
spec:
  claimRef: {namespace: %[1]s, name: datanode-db-standalone-0}
  capacity: {storage: 1Gi}
  accessModes: [ReadWriteOnce]
  local: {path: %[2]q}
  nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: kubernetes.io/hostname, operator: In,
    values: [` + nodeName + `]}]}]}}`

// report is what test/node/standin answers.
type report struct {
	UID          int
	Flags, Files map[string]string
	Env          []string
}

func TestADatabaseReadsItsConfigAndSecretsAsNonRoot(t *testing.T) {
	s := suite.Scope(t)
	s.Run("label", "namespace", s.Namespace, "pod-security.kubernetes.io/enforce=restricted")
	disk, err := os.MkdirTemp("", "disk") //nolint:usetesting // It stays mounted until the sandbox ends.
	s.Expect(err).NotTo(HaveOccurred())
	s.Apply(fmt.Sprintf(localVolume, s.Namespace, disk))
	s.Run("apply", "-f", "test/node/testdata/database.yaml")
	s.AwaitReady("greptimedbstandalone/db")

	seen := askStandIn(s)
	s.Expect(seen.UID).To(Equal(2000))
	s.Expect(seen.Flags).To(
		And(HaveKeyWithValue("--mysql-addr", "0.0.0.0:3306"), HaveKeyWithValue("--tls-mode", "require")),
	)
	s.Expect(seen.Files).To(
		And(HaveKeyWithValue("--tls-cert-path", "the certificate"), HaveKeyWithValue("--tls-key-path", "the key")),
	)
	var config map[string]map[string]any
	s.Expect(toml.Unmarshal([]byte(seen.Files["--config-file"]), &config)).To(Succeed())
	s.Expect(config["http"]).To(HaveKeyWithValue("timeout", "45s"))
	s.Expect(config["storage"]).To(And(
		HaveKeyWithValue("bucket", "metrics"), HaveKeyWithValue("access_key_id", "the-id"),
		HaveKeyWithValue("secret_access_key", "0123456789")))
	s.Expect(disk+"/standin").To(BeARegularFile(), "the data belongs on the claim's volume")
}

func TestAnEngineReadsItsFlagsAndSecretsAsNonRoot(t *testing.T) {
	s := suite.Scope(t)
	s.Run("label", "node", nodeName, "nvidia.com/gpu.present=true")
	s.Run("apply", "-f", "test/node/testdata/engine.yaml")
	s.AwaitReady("lmcacheengine/kv")

	seen := askStandIn(s)
	s.Expect(seen.UID).To(Equal(1000))
	s.Expect(seen.Flags).To(And(HaveKeyWithValue("--l1-size-gb", "0.5"), HaveKeyWithValue("--max-workers", "3"),
		HaveKeyWithValue("--l2-adapter", ContainSubstring(`"host":"valkey.storage.svc"`))))
	s.Expect(seen.Env).To(ContainElements("LMCACHE_RESP_USERNAME=cache", "LMCACHE_RESP_PASSWORD=the password"))
	s.Expect(seen.Files).To(HaveKeyWithValue("master_key_path", "example-key-example-key-example!"))
}

// askStandIn asks the namespace's only pod, on its port 8080.
func askStandIn(s *e2e.Scope) (seen report) {
	s.T.Helper()
	ready := readyPods(s)
	s.Expect(ready).To(HaveLen(1))
	answer := s.Run("get", "--raw", fmt.Sprintf("/api/v1/namespaces/%s/pods/%s:8080/proxy/", s.Namespace, ready[0].Name))
	s.Expect(json.Unmarshal([]byte(answer), &seen)).To(Succeed())
	return seen
}
