package catalog

import (
	"sync"

	"upfront.dev/upfront/webhooks/pipeline"
)

// Workloads is the entry for Kubernetes' own kinds. The guard on Secrets and ConfigMaps in use follows its mode.
const Workloads = "workloads"

// InUseFolder is that of policies/ which judges a change to a Secret or a ConfigMap in use.
const InUseFolder = "upfront/inuse"

// LoadWorkloads reads the entry Workloads alone, which takes a tenth of the time of Load.
var LoadWorkloads = sync.OnceValues(func() (*Entry, error) { return read("catalog/" + Workloads + "/policy.yaml") })

// adaptToWorkload sets what a Policy cannot say of its kinds.
func adaptToWorkload(guard *pipeline.Guard) {
	switch guard.Match.Kind.Kind {
	case "Deployment", "StatefulSet", "DaemonSet":
		guard.RehearsesPod, guard.Ratchet = true, pipeline.RatchetRevisions
	case "ReplicaSet", "Job", "CronJob":
		guard.RehearsesPod = true
	case "Pod", "Ingress":
	default:
		guard.ReadsKeys = false
	}
}
