package lmcacheengine

import (
	"context"
	"fmt"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// The names that policies/kinds/lmcacheengine has too.
var (
	credentialVariables = []string{"LMCACHE_RESP_PASSWORD", "AWS_SECRET_ACCESS_KEY", "AWS_SESSION_TOKEN", "HF_TOKEN"}
	apiKeyVariables     = []string{"LMCACHE_API_KEY", "LMCACHE_HTTP_API_KEY", "LMCACHE_API_KEY_FILE", "LMCACHE_HTTP_API_KEY_FILE"}
)

// mayOpenHTTP is false if the port would serve a secret without its author's word. Only an earlier
// release admits such an engine, and the first one never opened the port.
func mayOpenHTTP(e *engine) bool {
	return e.Annotations["upfront.dev/expose-secrets"] == "true" || asksForKey(e) || !slices.ContainsFunc(env(e), isSecret)
}

func isSecret(v corev1.EnvVar) bool {
	return (v.ValueFrom != nil && v.ValueFrom.SecretKeyRef != nil) || (v.Value != "" && slices.Contains(credentialVariables, v.Name))
}

func asksForKey(e *engine) bool {
	isKey := func(v corev1.EnvVar) bool {
		return slices.Contains(apiKeyVariables, v.Name) && (v.Value != "" || v.ValueFrom != nil)
	}
	inVariable := !predates(e, apiKeySince) && slices.ContainsFunc(e.Spec.Env, isKey)
	return inVariable || hasExtraFlag(e, "--api-key-file") || hasExtraFlag(e, "--http-api-key-file")
}

// readHTTPIsOpen reports whether the stored DaemonSet has the port on the network. The cache has no pod templates.
func readHTTPIsOpen(ctx context.Context, live client.Reader, e *engine) (bool, error) {
	var set appsv1.DaemonSet
	if err := live.Get(ctx, client.ObjectKeyFromObject(e), &set); client.IgnoreNotFound(err) != nil {
		return false, fmt.Errorf("reading DaemonSet %q: %w", e.Name, err)
	}
	return slices.ContainsFunc(set.Spec.Template.Spec.Containers, func(c corev1.Container) bool {
		i := slices.Index(c.Args, "--http-host")
		return i >= 0 && i+1 < len(c.Args) && c.Args[i+1] == "0.0.0.0"
	}), nil
}
