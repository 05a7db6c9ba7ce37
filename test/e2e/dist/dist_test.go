// Package dist_test builds a release for this machine's platform, and installs it as docs/guides/download.md says.
package dist_test

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"upfront.dev/upfront/test/cluster"
	"upfront.dev/upfront/test/e2e"
)

const (
	// It is not the chart's own, so a file that ignores VERSION shows.
	version  = "v9.8.7"
	platform = runtime.GOOS + "_" + runtime.GOARCH
)

// The repository holds the working tree, so that uncommitted changes are tested too.
const makeClones = `
export GIT_CONFIG_GLOBAL=/dev/null
git init --quiet --bare upfront.git
git -C "$ROOT" --git-dir="$PWD/upfront.git" --work-tree=. add --all
git --git-dir=upfront.git --work-tree="$ROOT" -c user.name=test -c user.email=test@example.com \
	commit --quiet --message=test
for clone in first second; do
	git clone --quiet "file://$PWD/upfront.git" $clone
	mkdir $clone/.tools && ln -s "$ROOT/.tools/pins" $clone/.tools/pins
done`

func TestARelease(t *testing.T) {
	root, err := cluster.Root()
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	maker := newUser(t, root, os.Environ()...)
	// Without the variables of an outer make or git hook.
	maker.run(`unset "${!GIT_@}"` + makeClones)
	maker.run(`make -C first dist VERSION=$VERSION PLATFORMS=$PLATFORM`)
	release := filepath.Join(maker.dir, "first", "dist", version)

	download := func(t *testing.T, env ...string) user {
		t.Helper()
		u := newUser(t, root, append(env, "RELEASE="+release)...)
		u.run(`ln -s "$RELEASE"/* .`)
		return u
	}

	t.Run("has a checksum for each file", func(t *testing.T) {
		NewWithT(t).Expect(
			strings.Split(strings.TrimSpace(download(t).run(`sha256sum --check --ignore-missing SHA256SUMS`)), "\n"),
		).To(ConsistOf(
			"upfront-9.8.7.tgz: OK", "upfront_v9.8.7_image.tar: OK", "upfront_v9.8.7_install.yaml: OK",
			"upfront_v9.8.7_namespace.yaml: OK", "upfront_v9.8.7_"+platform+".tar.gz: OK"))
	})

	t.Run("is the same from another folder, time, zone and umask", func(t *testing.T) {
		maker := user{t, maker.dir, maker.env}
		maker.run(`
			rm -rf second/.git
			find second -type f -exec touch -d 2020-02-02 {} + -exec chmod go= {} +
			umask 077
			TZ=XYZ-9 make -C second dist VERSION=$VERSION PLATFORMS=$PLATFORM
			diff first/dist/$VERSION/SHA256SUMS second/dist/$VERSION/SHA256SUMS`)
	})

	t.Run("refuses from the archive, and as a plugin", func(t *testing.T) {
		g, u := NewWithT(t), download(t)
		u.run(`tar -xzf upfront_${VERSION}_$PLATFORM.tar.gz -C bin && ln -s upfront bin/kubectl-upfront`)
		g.Expect(u.run(`upfront version`)).To(Equal("upfront " + version + "\n"))
		u.isRefused(`upfront check refused.yaml`)
		u.isRefused(`kubectl upfront check refused.yaml`)
		g.Expect(u.run(`kubectl upfront check --help`)).To(ContainSubstring("kubectl upfront check PATH"))
	})

	for name, install := range map[string]string{
		"the manifest": `kubectl apply -f upfront_${VERSION}_namespace.yaml
			sed "s|image: \"upfront:|image: \"$REGISTRY/upfront:|" upfront_${VERSION}_install.yaml | kubectl apply -f -`,
		"the chart": `helm install upfront upfront-${VERSION#v}.tgz --namespace upfront-system --create-namespace --set ` +
			`image.repository=$REGISTRY/upfront`,
	} {
		t.Run("refuses from the image and "+name, func(t *testing.T) {
			g, s := NewWithT(t), e2e.Start(t)
			registry, err := s.StartServer(t.Context(), "registry", filepath.Join(root, ".tools", "bin", "crane"),
				func(address string) []string {
					return []string{"registry", "serve", "--address", address}
				})
			g.Expect(err).NotTo(HaveOccurred())
			u := download(t, append(s.Environment(), "REGISTRY="+registry.Address)...)
			u.run(`mkdir image && tar -xf upfront_${VERSION}_image.tar -C image && crane push image $REGISTRY/upfront:$VERSION`)
			u.run(install)

			// The nodes are simulated, so the test pulls what the Deployment names. Nothing but its own registry is asked.
			image := u.run(`kubectl get deployment upfront --namespace upfront-system -o jsonpath='{..image}'`)
			g.Expect(image).To(Equal(registry.Address + "/upfront:" + version))
			u.run(`crane export --platform ${PLATFORM/_//} ` + image + ` - | tar -x -C bin`)
			expectRefusal(s, u)
		})
	}

	t.Run("refuses from a clone", func(t *testing.T) {
		s := e2e.Start(t)
		u := newUser(t, root, append(s.Environment(), "CLONE="+filepath.Join(maker.dir, "first"))...)
		user{
			t, maker.dir, append(maker.env, "GOBIN="+filepath.Join(u.dir, "bin")),
		}.run(`cd first && go install ./cmd/upfront`)
		u.isRefused(`upfront check refused.yaml`)
		u.run(`cd "$CLONE" && kubectl apply -f config/namespace.yaml && helm install upfront config/chart --namespace ` +
			`upfront-system`)
		expectRefusal(s, u)
	})
}

// expectRefusal runs the user's upfront as the installed Deployment would.
func expectRefusal(s *e2e.Suite, u user) {
	u.t.Helper()
	g, ctx := NewWithT(u.t), u.t.Context()
	g.Expect(s.StartReplicaOf(ctx, filepath.Join(u.dir, "bin", "upfront"))).Error().NotTo(HaveOccurred())
	g.Expect(s.AwaitWebhooks(ctx)).To(Succeed())
	u.isRefused(`kubectl apply -f refused.yaml`)
}
