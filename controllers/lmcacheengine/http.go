package lmcacheengine

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"
)

// needsHTTPHost reports whether the HTTP port must be moved off loopback. That port also
// serves the environment, so metrics being on, which is the default, is not reason enough.
func needsHTTPHost(e *engine) bool {
	return (scraped(e) || coordinated(e)) && !predates(e, loopbackHTTPSince) && !hasExtraFlag(e, "--http-host")
}

func scraped(e *engine) bool {
	return metricsEnabled(e) && (e.Spec.Prometheus.ServiceMonitor.Enabled || e.Spec.PodAnnotations["prometheus.io/scrape"] == "true")
}

func coordinated(e *engine) bool {
	return e.Spec.Coordinator != nil || hasExtraFlag(e, "--coordinator-url") ||
		slices.ContainsFunc(e.Spec.Env, func(v corev1.EnvVar) bool {
			return v.Name == "LMCACHE_COORDINATOR_URL" && (v.Value != "" || v.ValueFrom != nil)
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
			if v.ValueFrom == nil || v.ValueFrom.SecretKeyRef == nil || ptr.Deref(v.ValueFrom.SecretKeyRef.Optional, false) {
				return nil
			}
			return v.ValueFrom.SecretKeyRef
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
