package greptimedbstandalone

import (
	"cmp"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"upfront.dev/upfront/internal/child"
)

// effective returns a copy of db in which 0 and "" read as what they stand for.
// Admission stores defaults for absent fields only, and leaves an author's zero
// as it is. A test holds these values to the policy's.
func effective(db *standalone) *standalone {
	db = db.DeepCopy()
	spec := &db.Spec
	orElse(&spec.HTTPPort, 4000)
	orElse(&spec.RPCPort, 4001)
	orElse(&spec.MySQLPort, 4002)
	orElse(&spec.PostgreSQLPort, 4003)
	orElse(&child.Ensure(&spec.Service).Type, corev1.ServiceTypeClusterIP)
	child.Ensure(&child.Ensure(&spec.Base).Main)

	if update := child.Ensure(&spec.RollingUpdate); isZero(update.MaxUnavailable) {
		update.MaxUnavailable = new(intstr.FromInt32(1))
	}

	storage := child.Ensure(&spec.DatanodeStorage)
	orElse(&storage.DataHome, "/data/greptimedb")
	orElse(&child.Ensure(&storage.FS).Name, "datanode")
	orElse(&storage.FS.StorageSize, "10Gi")
	orElse(&storage.FS.MountPath, "/data/greptimedb")

	orElse(&child.Ensure(&spec.Logging).LogsDir, "/data/greptimedb/logs")
	orElse(&child.Ensure(&spec.SlowQuery).RecordType, "system_table")
	child.Ensure(&spec.WAL)
	child.Ensure(&spec.ObjectStorage)
	return db
}

func orElse[V comparable](field *V, value V) { *field = cmp.Or(*field, value) }

func isZero(value *intstr.IntOrString) bool {
	return value == nil || (value.IntVal == 0 && value.StrVal == "")
}
