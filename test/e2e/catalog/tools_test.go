package catalog_test

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"upfront.dev/upfront/test/e2e"
)

func chart(s *e2e.Scope, templates string) e2e.Terminal {
	sh := s.Terminal()
	sh.Save("chart/Chart.yaml", "{apiVersion: v2, name: shop, version: 1.0.0}")
	sh.Save("chart/templates/all.yaml", templates)
	return sh
}

func TestHelmInstallsRenamesAKeyRollsBackAndUninstalls(t *testing.T) {
	s := enforced(t)
	sh := chart(s, strings.ReplaceAll(together(secret("db", "KEY"), deployment("web", reads("db", "KEY"))), "KEY",
		"{{ .Values.key }}"))
	helm := func(line string) string { return sh.Must("helm -n " + s.Namespace + " " + line) }
	helm("install shop chart --set key=old --wait")
	s.AwaitInUse("secret/db")
	s.Expect(helm("upgrade shop chart --set key=new --wait")).To(ContainSubstring("[in-use]"))
	helm("rollback shop --wait")
	s.Expect(s.Field("deployment/web", "{..secretKeyRef.key}")()).To(Equal("old"))
	helm("uninstall shop --wait")
	s.Expect(s.Field("secrets,deployments", "{.items}")()).To(Equal("[]"))

	helm("install shop chart --set key=old")
	s.Run("delete", "namespace", s.Namespace)
}

// release names each object before the one that it needs.
var release = together(
	strings.Replace(deployment("web", "volumeMounts: [{name: v, mountPath: /v}]"),
		"containers:", "volumes: [{name: v, secret: {secretName: web-tls}}], containers:", 1),
	`{apiVersion: cert-manager.io/v1, kind: Certificate, metadata: {name: web},
  spec: {secretName: web-tls, dnsNames: [example.com], issuerRef: {name: own}}}`,
	`{apiVersion: cert-manager.io/v1, kind: Issuer, metadata: {name: own}, spec: {selfSigned: {}}}`,
	`{apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease, metadata: {name: app}, spec: {interval: 1h,
  chart: {spec: {chart: app, sourceRef: {kind: HelmRepository, name: charts}}},
    valuesFrom: [{kind: ConfigMap, name: values}]}}`,
	`{apiVersion: source.toolkit.fluxcd.io/v1, kind: HelmRepository, metadata: {name: charts},
  spec: {interval: 1h, url: "https://charts.example.com"}}`,
	`{apiVersion: v1, kind: ConfigMap, metadata: {name: values}, data: {values.yaml: "replicas: 2"}}`,
)

func TestAReleaseOfSeveralOperatorsInstallsAtTheFirstTry(t *testing.T) {
	withOperators(suite.Scope(t))
	t.Run("helm", func(t *testing.T) {
		s := enforced(t)
		chart(s, release).Must("helm install shop chart -n " + s.Namespace)
	})
	t.Run("kustomize", func(t *testing.T) {
		s := enforced(t)
		sh := s.Terminal()
		sh.Save("kustomization.yaml", "resources: [all.yaml]")
		sh.Save("all.yaml", release)
		sh.Must("kubectl apply -k . -n " + s.Namespace)
	})
}
