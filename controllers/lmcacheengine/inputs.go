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
	"upfront.dev/upfront/internal/untyped"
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
		key := client.ObjectKey{Namespace: cmp.Or(ref.Namespace, e.Namespace), Name: ref.Name}
		source, err := cluster.Secret(ctx, key, passwordKey)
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
		key := client.ObjectKey{Namespace: e.Namespace, Name: aes.MasterKeySecretRef.Name}
		if _, err := cluster.Secret(ctx, key, masterKey); err != nil {
			return in, err
		}
	}
	if c := e.Spec.Coordinator; c != nil && c.Ref.Name != "" {
		key := client.ObjectKey{Namespace: e.Namespace, Name: c.Ref.Name}
		in.coordinatorPort, err = readCoordinatorPort(ctx, cluster, key)
		if err != nil {
			return in, err
		}
	}
	if needsHTTPHost(e) && !mayOpenHTTP(e) {
		in.httpIsOpen, err = readHTTPIsOpen(ctx, cluster.Live, e)
		if err != nil {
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
		in.login = map[string][]byte{passwordKey: []byte(placeholder)}
		in.loginDigest = placeholder
	}
	return in
}

// coordinatorKind is read untyped, because the kind and its CRD are another operator's.
var coordinatorKind = v1alpha1.GroupVersion.WithKind("LMCacheCoordinator")

func readCoordinatorPort(ctx context.Context, cluster *controllers.Cluster, key client.ObjectKey) (int64, error) {
	coordinator := untyped.Object(coordinatorKind)
	found, err := cluster.Read(ctx, key, coordinator)
	if err != nil {
		return 0, err
	}
	if !found {
		return 0, controllers.Waiting.Errorf(reasonWaitingForCoordinator, "waiting for LMCacheCoordinator %q", key.Name)
	}
	port, _, err := unstructured.NestedInt64(coordinator.Object, "spec", "port")
	if err != nil {
		return 0, fmt.Errorf("reading LMCacheCoordinator %q: %w", key.Name, err)
	}
	return port, nil
}
