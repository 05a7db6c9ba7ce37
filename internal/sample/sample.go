// Package sample stands in for what only the API server can choose.
package sample

import (
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apiserver/pkg/storage/names"
)

// UID is that of an object which is not stored yet.
const UID types.UID = "00000000-0000-4000-8000-000000000000"

// Name has the length of the name that the API server would generate.
func Name(prefix string) string {
	return prefix[:min(len(prefix), names.MaxGeneratedNameLength)] + "xxxxx"
}
