package lmcacheengine

import (
	"slices"
	"testing"

	. "github.com/onsi/gomega"
)

func TestAPortThatWouldServeASecretIsNeitherOpenedNorClosed(t *testing.T) {
	const login, key = "l2Backend: {resp: {authSecretRef: {name: login}}}", ", env: [{name: LMCACHE_API_KEY, value: a}]"
	g := NewWithT(t)
	isOpen := func(e *engine, in inputs) bool {
		rendered, err := args(e, in)
		g.Expect(err).NotTo(HaveOccurred())
		return slices.Contains(rendered, "--http-host")
	}
	for spec, opens := range map[string]bool{
		login: false,
		"env: [{name: A, valueFrom: {secretKeyRef: {name: a, key: a}}}]": false,
		"env: [{name: HF_TOKEN, value: a}]":                              false,
		"env: [{name: A, value: a}]":                                     true,
		login + key:                                                      true,
		login + key + ", image: {tag: v0.5.6}":                           false,
		login + ", extraArgs: [--api-key-file=/key]":                     true,
	} {
		e := engineWith(g, "coordinator: {url: 'http://c'}, "+spec)
		g.Expect(isOpen(e, inputs{})).To(Equal(opens), spec)
		g.Expect(isOpen(e, inputs{httpIsOpen: true})).To(BeTrue(), spec)
		e.Annotations = map[string]string{"upfront.dev/expose-secrets": "true"}
		g.Expect(isOpen(e, inputs{})).To(BeTrue(), spec)
	}
}
