package kinds_test

import (
	"testing"

	. "github.com/onsi/gomega"
)

const walToDelete = base + `, wal: {raftEngine: {fs: {name: wal, mountPath: /wal, storageSize: 1Gi,
  storageRetainPolicy: Delete}}}`

func TestDeletionTakesOnlyTheClaimsMarkedDelete(t *testing.T) {
	t.Parallel()
	s := runningDatabase(t, db(walToDelete+`, datanodeStorage: {fs: {labels: {app.greptime.io/fileStorageType: wal}}}`))
	s.Run("delete", "gts/db")
	s.Eventually(s.Field("statefulsets,services,pods,pvc", "{.items[*].metadata.name}")).
		Should(Equal("datanode-db-standalone-0"))
}

func TestOrphanedChildrenKeepTheirClaimsAndAreAdoptedAgain(t *testing.T) {
	t.Parallel()
	s := runningDatabase(t, db(walToDelete))
	survivors := s.Field("statefulsets,pods,pvc", "{.items[*].metadata.uid}{.items[*].metadata.deletionTimestamp}")
	before, err := survivors()
	s.Expect(err).NotTo(HaveOccurred())
	s.Run("delete", "gts/db", "--cascade=orphan")
	s.Expect(s.Refused(db(base))).To(ContainSubstring("[invalid-child]"))
	s.Apply(db(walToDelete))
	s.AwaitReady("gts/db")
	s.Expect(survivors()).To(Equal(before))
}
