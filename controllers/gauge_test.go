package controllers

import (
	"strconv"
	"sync"
	"testing"

	. "github.com/onsi/gomega"
	"github.com/prometheus/client_golang/prometheus/testutil"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"upfront.dev/upfront/internal/metrics"
)

func TestEachResourceIsCountedOnce(t *testing.T) {
	t.Cleanup(metrics.Resources.Reset)
	gauge := &conditionGauge{kind: "A", holds: map[client.ObjectKey]string{}}
	var workers sync.WaitGroup
	for i, last := range []string{"Ready", "Ready", "Stalled", ""} {
		workers.Go(func() {
			for _, condition := range []string{"", "Reconciling", "Reconciling", last} {
				gauge.set(client.ObjectKey{Name: strconv.Itoa(i)}, condition)
			}
		})
	}
	workers.Wait()
	for condition, want := range map[string]float64{"Ready": 2, "Stalled": 1, "Reconciling": 0} {
		NewWithT(t).Expect(testutil.ToFloat64(metrics.Resources.WithLabelValues("A", condition))).To(Equal(want), condition)
	}
}
