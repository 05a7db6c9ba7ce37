package lmcacheengine

import (
	"context"
	"fmt"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// needsHTTPHost reports whether the HTTP port must be moved off loopback. That port also
// serves the environment, so metrics being on, which is the default, is not reason enough.
func needsHTTPHost(e *engine) bool {
	return (scraped(e) || coordinated(e)) && !predates(e, loopbackHTTPSince) && !hasExtraFlag(e, "--http-host")
}

func scraped(e *engine) bool {
	annotated := e.Spec.PodAnnotations["prometheus.io/scrape"] == "true"
	return metricsEnabled(e) && (e.Spec.Prometheus.ServiceMonitor.Enabled || annotated)
}

func coordinated(e *engine) bool {
	return e.Spec.Coordinator != nil || hasExtraFlag(e, "--coordinator-url") ||
		setsVariable(e, "LMCACHE_COORDINATOR_URL")
}

func setsVariable(e *engine, names ...string) bool {
	return slices.ContainsFunc(e.Spec.Env, func(v corev1.EnvVar) bool {
		return slices.Contains(names, v.Name) && (v.Value != "" || v.ValueFrom != nil)
	})
}

// apiKeySource returns the Secret key from which the server takes the key that its HTTP port asks for, or nil.
// An optional one is left out, since the Prometheus operator drops a monitor whose Secret is absent.
func apiKeySource(e *engine) *corev1.SecretKeySelector {
	if predates(e, apiKeySince) {
		return nil
	}
	for _, name := range []string{"LMCACHE_API_KEY", "LMCACHE_HTTP_API_KEY"} {
		for _, v := range slices.Backward(e.Spec.Env) {
			if v.Name != name {
				continue
			}
			source := ptr.Deref(v.ValueFrom, corev1.EnvVarSource{}).SecretKeyRef
			if source == nil || ptr.Deref(source.Optional, false) {
				return nil
			}
			return source
		}
	}
	return nil
}

func hasExtraFlag(e *engine, flag string) bool {
	return slices.ContainsFunc(e.Spec.ExtraArgs, func(arg string) bool {
		name, _, _ := strings.Cut(arg, "=")
		return name == flag
	})
}

// The names that policies/kinds/lmcacheengine has too.
var (
	credentialVariables = []string{"LMCACHE_RESP_PASSWORD", "AWS_SECRET_ACCESS_KEY", "AWS_SESSION_TOKEN", "HF_TOKEN"}
	apiKeyVariables     = []string{
		"LMCACHE_API_KEY", "LMCACHE_HTTP_API_KEY", "LMCACHE_API_KEY_FILE", "LMCACHE_HTTP_API_KEY_FILE",
	}
)

// mayOpenHTTP is false if the port would serve a secret without its author's word. Only an earlier
// release admits such an engine, and the first one never opened the port.
func mayOpenHTTP(e *engine) bool {
	consented := e.Annotations["upfront.dev/expose-secrets"] == "true"
	return consented || asksForKey(e) || !slices.ContainsFunc(env(e), isSecret)
}

func isSecret(v corev1.EnvVar) bool {
	fromSecret := v.ValueFrom != nil && v.ValueFrom.SecretKeyRef != nil
	return fromSecret || (v.Value != "" && slices.Contains(credentialVariables, v.Name))
}

func asksForKey(e *engine) bool {
	inVariable := !predates(e, apiKeySince) && setsVariable(e, apiKeyVariables...)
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
