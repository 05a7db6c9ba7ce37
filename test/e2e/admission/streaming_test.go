package admission_test

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/kubernetes"
)

// On an etcd that cannot stream lists, informers fall back to plain ones in
// silence, and no test would run what users run.
func TestTheTestClusterStreamsLists(t *testing.T) {
	t.Parallel()
	s := suite.Scope(t)
	s.Apply("{apiVersion: v1, kind: ConfigMap, metadata: {name: stored}}")
	stream, err := kubernetes.NewForConfigOrDie(s.Config).CoreV1().ConfigMaps(s.Namespace).Watch(t.Context(),
		metav1.ListOptions{
			FieldSelector: "metadata.name=stored", AllowWatchBookmarks: true,
			SendInitialEvents: new(true), ResourceVersionMatch: metav1.ResourceVersionMatchNotOlderThan,
		})
	s.Expect(err).NotTo(HaveOccurred())
	defer stream.Stop()

	var first, last watch.Event
	s.Eventually(stream.ResultChan(), time.Minute).Should(Receive(&first))
	s.Expect(first).To(HaveField("Type", watch.Added))
	s.Eventually(stream.ResultChan(), time.Minute).Should(Receive(&last))
	s.Expect(last).To(HaveField("Type", watch.Bookmark))
	s.Expect(last.Object.(*corev1.ConfigMap).Annotations).To(HaveKey(metav1.InitialEventsAnnotationKey))
}
