// Package secretpath tells the API server from other callers of the webhook port. Managed clusters give it no
// client certificate, so each webhook is published at a path that only the readers of its configuration know.
package secretpath

import (
	"crypto/hmac"
	"path"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"

	"upfront.dev/upfront/internal/keyring"
	"upfront.dev/upfront/internal/webhookconfig"
)

// anyGroup stands for the core group too, since a path cannot have an empty segment.
const anyGroup = "any"

// sign returns HANDLER/GROUP/NAME/TOKEN for a webhook whose path is its handler's. A replica can verify
// that before its watch has shown it the webhook.
func sign(seed keyring.Key, webhook webhookconfig.Webhook) string {
	groups := sets.New[string]()
	for _, rule := range webhook.Rules {
		groups.Insert(rule.APIGroups...)
	}
	group := anyGroup
	if groups.Len() == 1 && !groups.HasAny("", "*") {
		group = groups.UnsortedList()[0]
	}
	prefix := path.Join(webhook.Path(), group, webhook.Name) + "/"
	return prefix + token(seed, prefix)
}

// token has 128 bits, and is a DNS label, as each segment of a webhook's path must be.
func token(seed keyring.Key, prefix string) string {
	return seed.Digest("webhook path", []byte(prefix))[:32]
}

func signedBy(seed keyring.Key, signed string) bool {
	prefix, given := path.Split(signed)
	return len(seed) > 0 && hmac.Equal([]byte(given), []byte(token(seed, prefix)))
}

// split returns the handler that a path stands for, and the API group that it is limited to, if any.
// A plain path is its own handler.
func split(signed string) (handler, group string) {
	segments := strings.Split(signed, "/")
	end := len(segments) - 3
	if end < 2 {
		return signed, ""
	}
	handler, group = strings.Join(segments[:end], "/"), segments[end]
	if group == anyGroup {
		return handler, ""
	}
	return handler, group
}

func isPlain(signed string) bool {
	handler, _ := split(signed)
	return handler == signed
}
