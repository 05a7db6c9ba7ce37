package lmcacheengine

import (
	"cmp"
	"context"
	"fmt"

	monitoringv1 "github.com/prometheus-operator/prometheus-operator/pkg/apis/monitoring/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"upfront.dev/upfront/api/lmcache/v1alpha1"
	"upfront.dev/upfront/controllers"
)

const (
	passwordKey = "password"
	usernameKey = "username"
	masterKey   = "master"

	defaultCoordinatorPort = 9300

	reasonWaitingForCoordinator = "WaitingForCoordinator"
)

// inputs is what rendering takes from the cluster.
type inputs struct {
	// login is the content of the Secret copy, or nil.
	login       map[string][]byte
	loginDigest string
	// coordinatorPort is that of the coordinator which the spec names, or 0 for the default.
	coordinatorPort int64
	monitorsServed  bool
	// httpIsOpen keeps open a port that upfront would not open now. Closing it would restart the pods.
	httpIsOpen bool
}

func readInputs(ctx context.Context, cluster *controllers.Cluster, e *engine) (in inputs, err error) {
	if ref := authSecretRef(e); ref != nil {
		source, err := cluster.Secret(ctx, client.ObjectKey{Namespace: cmp.Or(ref.Namespace, e.Namespace), Name: ref.Name}, passwordKey)
		if err != nil {
			return in, err
		}
		in.login = map[string][]byte{passwordKey: source[passwordKey]}
		if username, found := source[usernameKey]; found {
			in.login[usernameKey] = username
		}
		in.loginDigest = cluster.Digest(source[passwordKey], source[usernameKey])
	}
	if aes := encryption(e); aes != nil {
		// Pods that cannot mount the key must not replace running ones.
		if _, err := cluster.Secret(ctx, client.ObjectKey{Namespace: e.Namespace, Name: aes.MasterKeySecretRef.Name}, masterKey); err != nil {
			return in, err
		}
	}
	if c := e.Spec.Coordinator; c != nil && c.Ref.Name != "" {
		if in.coordinatorPort, err = readCoordinatorPort(ctx, cluster, client.ObjectKey{Namespace: e.Namespace, Name: c.Ref.Name}); err != nil {
			return in, err
		}
	}
	if needsHTTPHost(e) && !mayOpenHTTP(e) {
		if in.httpIsOpen, err = readHTTPIsOpen(ctx, cluster.Live, e); err != nil {
			return in, err
		}
	}
	in.monitorsServed, err = cluster.Serves(ctx, &monitoringv1.ServiceMonitor{})
	return in, err
}

func placeholderInputs(e *engine) inputs {
	const placeholder = "placeholder"
	in := inputs{monitorsServed: true}
	if authSecretRef(e) != nil {
		in.login, in.loginDigest = map[string][]byte{passwordKey: []byte(placeholder)}, placeholder
	}
	return in
}

// emptyCoordinator is untyped because the kind and its CRD are another operator's.
func emptyCoordinator() *unstructured.Unstructured {
	coordinator := &unstructured.Unstructured{}
	coordinator.SetGroupVersionKind(v1alpha1.GroupVersion.WithKind("LMCacheCoordinator"))
	return coordinator
}

func readCoordinatorPort(ctx context.Context, cluster *controllers.Cluster, key client.ObjectKey) (int64, error) {
	coordinator := emptyCoordinator()
	if found, err := cluster.Read(ctx, key, coordinator); err != nil {
		return 0, err
	} else if !found {
		return 0, controllers.Problemf(controllers.Waiting, reasonWaitingForCoordinator, "waiting for LMCacheCoordinator %q", key.Name)
	}
	port, _, err := unstructured.NestedInt64(coordinator.Object, "spec", "port")
	if err != nil {
		return 0, fmt.Errorf("reading LMCacheCoordinator %q: %w", key.Name, err)
	}
	return port, nil
}
