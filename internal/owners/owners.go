// Package owners tells what made an object, from its owner references.
package owners

import (
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Maker is what controls an object.
type Maker uint8

const (
	// Author is for an object without a controller.
	Author Maker = iota
	// Operator is any controller but those of Kubernetes' own workloads.
	Operator
	// Workload is for a Pod, ReplicaSet or Job that only repeats its owner's template.
	Workload
)

// MakerOf returns what controls object.
func MakerOf(object metav1.Object) Maker {
	owner := metav1.GetControllerOfNoCopy(object)
	switch {
	case owner == nil:
		return Author
	case strings.HasPrefix(owner.APIVersion, "apps/") || strings.HasPrefix(owner.APIVersion, "batch/"):
		return Workload
	}
	return Operator
}
