package flux_test

import (
	"fmt"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"upfront.dev/upfront/test/e2e"
)

func web(secret, key string) string { return e2e.Deployment("web", e2e.Reads(secret, key)) }

// apps is a commit whose Kustomization of that name has some objects.
func apps(objects ...string) files {
	all := inRoot(kustomization("apps", ""))
	all["apps/all.yaml"] = e2e.Together(objects...)
	return all
}

func (r *repository) expectReads(secret, key string) {
	r.T.Helper()
	r.awaitReady()
	read := r.Field("deployment/web", "{..secretKeyRef.name} {..secretKeyRef.key}")
	r.Expect(read()).To(MatchRegexp("^%s %s$", secret, key))
}

func (r *repository) expectNo(resources string) {
	r.T.Helper()
	r.awaitReady()
	r.Eventually(r.Field(resources, "{.items[*].metadata.name}")).Should(BeEmpty(), r.history)
}

func TestAFirstInstallARevertAndTheRemovalOfTheApp(t *testing.T) {
	// Flux applies the claim after the Deployment that mounts it.
	claim := `{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data},
  spec: {storageClassName: standard, accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}`
	app := func(key string) files {
		const volumes = "volumes: [{name: data, persistentVolumeClaim: {claimName: data}}], containers:"
		return apps(strings.Replace(web("db", key), "containers:", volumes, 1), claim, e2e.Secret("db", key))
	}
	r := deploy(t, "enforce", app("old"))
	r.expectReads("db", "old")
	r.AwaitInUse("secret/db")
	r.commit(app("new"))
	r.expectReads("db", "new")
	r.revert()
	r.expectReads("db", "old")
	r.commit(files{"root/.keep": ""})
	r.expectNo("secrets,deployments,persistentvolumeclaims")
}

func TestGeneratorsWithPruning(t *testing.T) {
	generated := func(key string) files {
		all := apps(web("db", key), e2e.Deployment("worker", "envFrom: [{configMapRef: {name: settings}}]"))
		all["apps/kustomization.yaml"] = fmt.Sprintf(`resources: [all.yaml]
secretGenerator: [{name: db, literals: [%[1]s=a]}]
configMapGenerator: [{name: settings, literals: [%[1]s=a]}]`, key)
		return all
	}
	r := deploy(t, "enforce", generated("old"))
	r.expectReads(`db-\w+`, "old")
	r.AwaitInUse(r.Run("get", "secrets", "-o", "name"))
	r.commit(generated("new"))
	r.expectReads(`db-\w+`, "new")
	r.Expect(r.Field("secrets", "{.items[*].data}")()).To(Equal(`{"new":"YQ=="}`))
}

func TestASecretAndItsUserInTwoKustomizations(t *testing.T) {
	for name, dependency := range map[string]string{"apart": "", "dependsOn": "dependsOn: [{name: secrets}]"} {
		split := func(secret, user string) files {
			all := inRoot(kustomization("secrets", "force: true"), kustomization("apps", dependency))
			all["secrets/all.yaml"], all["apps/all.yaml"] = e2e.Together(secret), e2e.Together(user)
			return all
		}
		start := func(t *testing.T, secret string) *repository {
			t.Helper()
			r := deploy(t, "enforce", split(secret, web("db", "old")))
			r.expectReads("db", "old")
			r.AwaitInUse("secret/db")
			return r
		}
		t.Run(name+"/rename the key, rotate the name, and remove both", func(t *testing.T) {
			r := start(t, e2e.Secret("db", "old"))
			r.commit(split(e2e.Secret("db", "new"), web("db", "new")))
			r.expectReads("db", "new")

			r.commit(split(e2e.Secret("db-v2", "new"), web("db-v2", "new")))
			r.expectReads("db-v2", "new")
			r.Expect(r.Field("secrets", "{.items[*].metadata.name}")()).To(Equal("db-v2"))

			r.AwaitInUse("secret/db-v2")
			r.commit(split("", ""))
			r.expectNo("secrets,deployments")
		})
		t.Run(name+"/replace an immutable Secret, and remove both Kustomizations", func(t *testing.T) {
			immutable := strings.Replace(e2e.Secret("db", "old"), " data:", " immutable: true, data:", 1)
			r := start(t, immutable)
			r.commit(split(strings.Replace(immutable, "YQ==", "Yg==", 1), web("db", "old")))
			r.awaitReady()
			r.Expect(r.Field("secret/db", "{.data.old}")()).To(Equal("Yg=="))

			r.commit(files{"root/.keep": ""})
			r.expectNo("secrets,deployments")
		})
	}
}

func job(annotations string) string {
	return fmt.Sprintf(`{apiVersion: batch/v1, kind: Job, metadata: {name: generate, annotations: {%s}},
  spec: {template: {spec: {restartPolicy: Never, containers: [{name: generate, image: "generate:1"}]}}}}`, annotations)
}

func TestASecretThatComesAfterItsUser(t *testing.T) {
	secret, user := e2e.Secret("db", "password"), web("db", "password")
	t.Run("from a Job", func(t *testing.T) {
		r := deploy(t, "enforce", apps(user, job("")))
		r.finishJob("generate", secret)
		r.expectReads("db", "password")
	})
	t.Run("from a HelmRelease", func(t *testing.T) {
		r := deploy(t, "enforce", withChart(inRoot(user), secret))
		r.expectReads("db", "password")
	})
	t.Run("from a hook", func(t *testing.T) {
		r := deploy(t, "enforce", withChart(files{}, user, job("helm.sh/hook: post-install")))
		r.finishJob("generate", secret)
		r.expectReads("db", "password")
	})
	t.Run("seconds late", func(t *testing.T) {
		r := deploy(t, "enforce", apps(user))
		r.Eventually(r.Results).Should(ConsistOf(HaveSuffix("[secret-missing]")))
		r.Apply(e2e.Together(secret))
		r.expectReads("db", "password")
		r.Eventually(r.Results).Should(BeEmpty())
	})
}

func TestVariablesThatASiblingWrites(t *testing.T) {
	// Flux applies them by name, so the reader comes first.
	all := inRoot(
		kustomization("apps", "postBuild: {substituteFrom: [{kind: ConfigMap, name: variables}]}"),
		kustomization("settings", ""),
	)
	all["settings/all.yaml"] = e2e.Together(
		"{apiVersion: v1, kind: ConfigMap, metadata: {name: variables}, data: {name: db}}",
	)
	all["apps/all.yaml"] = e2e.Together(e2e.Secret("db", "password"), web(`"${name}"`, "password"))
	deploy(t, "enforce", all).expectReads("db", "password")
}

func TestALimitRangeRaisedTogetherWithALimit(t *testing.T) {
	sized := func(size string) files {
		return apps(
			fmt.Sprintf(`{apiVersion: v1, kind: LimitRange, metadata: {name: limits},
  spec: {limits: [{type: Container, max: {memory: %s}}]}}`, size),
			e2e.Deployment("web", fmt.Sprintf("resources: {limits: {memory: %s}}", size)),
		)
	}
	r := deploy(t, "enforce", sized("1Gi"))
	r.awaitReady()
	r.commit(sized("2Gi"))
	r.awaitReady()
	r.Expect(r.Field("deployment/web", "{..limits.memory}")()).To(Equal("2Gi"))
}

func TestAChartsKeyRenamedTogetherWithItsUser(t *testing.T) {
	for name, commit := range map[string]func(key string) files{
		"in the chart": func(key string) files { return withChart(files{}, e2e.Secret("db", key), web("db", key)) },
		// The key changes only with the HelmRelease, which Flux applies after the Deployment.
		"beside its release": func(key string) files {
			all := withChart(inRoot(web("db", key)), e2e.Secret("db", "{{ .Values.key }}"))
			values := "values: {key: " + key + "}, interval:"
			all["root/release.yaml"] = strings.Replace(all["root/release.yaml"], "interval:", values, 1)
			return all
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := deploy(t, "enforce", commit("old"))
			r.expectReads("db", "old")
			r.AwaitInUse("secret/db")
			r.commit(commit("new"))
			r.expectReads("db", "new")
		})
	}
}
