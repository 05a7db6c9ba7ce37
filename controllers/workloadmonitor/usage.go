package workloadmonitor

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"upfront.dev/upfront/api/cozystack/v1alpha1"
	"upfront.dev/upfront/controllers"
)

const (
	resourcesAnnotation = "workload.cozystack.io/resources"
	poolAnnotation      = "metallb.universe.tf/ip-allocated-from-pool"
	// unnamed stands for an absent storage class or address pool.
	unnamed = "default"
)

// usage is what a record says of its source.
type usage struct {
	resources   map[string]v1alpha1.Quantity
	operational bool
	// ignored says what could not be read.
	ignored error
}

func usageOf(source client.Object) usage {
	u := usage{resources: map[string]v1alpha1.Quantity{}}
	switch source := source.(type) {
	case *corev1.Pod:
		u.operational = controllers.PodReady(source)
		for name, sum := range requests(source) {
			u.set(string(name), sum)
		}
		if text, found := source.Annotations[resourcesAnnotation]; found {
			u.ignored = u.override(text)
		}
	case *corev1.PersistentVolumeClaim:
		u.operational = source.Status.Phase == corev1.ClaimBound
		class := cmp.Or(ptr.Deref(source.Spec.StorageClassName, ""), unnamed)
		for name, capacity := range source.Status.Capacity {
			u.set(class+".storageclass.storage.k8s.io/requests."+string(name), capacity)
		}
	case *corev1.Service:
		addresses := 0
		for _, ingress := range source.Status.LoadBalancer.Ingress {
			u.operational = true
			if ingress.IP != "" {
				addresses++
			}
		}
		pool := cmp.Or(source.Annotations[poolAnnotation], unnamed)
		name := pool + ".ipaddresspool.metallb.io/requests.ipaddresses"
		u.resources[name] = v1alpha1.Quantity(strconv.Itoa(addresses))
	}
	return u
}

// requests leaves out init containers and overhead, as Cozystack's billing expects.
func requests(pod *corev1.Pod) corev1.ResourceList {
	sums := corev1.ResourceList{}
	for i := range pod.Spec.Containers {
		for name, request := range pod.Spec.Containers[i].Resources.Requests {
			sum := sums[name]
			sum.Add(request)
			sums[name] = sum
		}
	}
	return sums
}

func (u *usage) set(name string, quantity resource.Quantity) {
	u.resources[name] = v1alpha1.Quantity(quantity.String())
}

// override applies the entries of the resources annotation that are quantities.
func (u *usage) override(text string) error {
	var entries map[string]string
	if json.Unmarshal([]byte(text), &entries) != nil {
		return errors.New("it is not a JSON object of strings")
	}
	var errs []error
	for name, value := range entries {
		if quantity, ok := parseQuantity(v1alpha1.Quantity(value)); ok {
			u.set(name, quantity)
		} else {
			errs = append(errs, fmt.Errorf("the value of %q is not a quantity", name))
		}
	}
	return errors.Join(errs...)
}

// Parsing or comparing a quantity such as 1e-999999999 would occupy a worker for hours.
var hugeExponent = regexp.MustCompile(`[eE][+-]?0*[1-9]\d\d`)

func parseQuantity(text v1alpha1.Quantity) (quantity resource.Quantity, ok bool) {
	const maxLength = 64
	if len(text) > maxLength || hugeExponent.MatchString(string(text)) {
		return quantity, false
	}
	quantity, err := resource.ParseQuantity(string(text))
	return quantity, err == nil
}

func sameQuantity(a, b v1alpha1.Quantity) bool {
	if a == b {
		return true
	}
	x, xOK := parseQuantity(a)
	y, yOK := parseQuantity(b)
	return xOK && yOK && x.Equal(y)
}
