package main

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"path/filepath"
	"testing"
	"testing/fstest"

	. "github.com/onsi/gomega"
)

const script = "#!/bin/sh\necho hello\n"

func releases(t *testing.T) *httptest.Server {
	t.Helper()
	var archive bytes.Buffer
	zipped := gzip.NewWriter(&archive)
	files := tar.NewWriter(zipped)
	g := NewWithT(t)
	g.Expect(files.AddFS(fstest.MapFS{"v1/README": {}, "v1/tool": {Data: []byte(script)}})).To(Succeed())
	g.Expect(files.Close()).To(Succeed())
	g.Expect(zipped.Close()).To(Succeed())

	sum := sha256.Sum256([]byte(script))
	server := httptest.NewServer(http.FileServerFS(fstest.MapFS{
		"tool":        {Data: []byte(script)},
		"tampered":    {Data: []byte(script + "#")},
		"tool.tar.gz": {Data: archive.Bytes()},
		"tool.sha256": {Data: fmt.Appendf(nil, "%x", sum)},
		"SUMS":        {Data: fmt.Appendf(nil, "%x  tool\n%x *tool.tar.gz\n", sum, sha256.Sum256(archive.Bytes()))},
	}))
	t.Cleanup(server.Close)
	return server
}

func TestADownloadRunsAndIsFetchedOnce(t *testing.T) {
	for _, p := range []program{
		{url: "/tool", checksums: "/tool.sha256"},
		{url: "/tool.tar.gz", checksums: "/SUMS", member: "v1/tool"},
	} {
		g, server := NewWithT(t), releases(t)
		p.name, p.url, p.checksums = "tool", server.URL+p.url, server.URL+p.checksums
		i := installer{dir: t.TempDir(), progress: io.Discard}
		g.Expect(i.install(t.Context(), p)).To(Succeed())
		g.Expect(exec.CommandContext(t.Context(), filepath.Join(i.dir, "bin", "tool")).Output()).To(BeEquivalentTo("hello\n"))
		server.Close()
		g.Expect(i.install(t.Context(), p)).To(Succeed())
	}
}

func TestABadDownloadInstallsNothing(t *testing.T) {
	server := releases(t)
	for message, p := range map[string]program{
		"was published":   {url: "/tampered", checksums: "/tool.sha256"},
		"has no checksum": {url: "/tampered", checksums: "/SUMS"},
		"404":             {url: "/absent", checksums: "/tool.sha256"},
		"reading v2/tool": {url: "/tool.tar.gz", checksums: "/SUMS", member: "v2/tool"},
	} {
		g := NewWithT(t)
		p.name, p.url, p.checksums = "tool", server.URL+p.url, server.URL+p.checksums
		i := installer{dir: t.TempDir(), progress: io.Discard}
		g.Expect(i.install(t.Context(), p)).To(MatchError(ContainSubstring(message)))
		g.Expect(filepath.Join(i.dir, "bin")).NotTo(BeADirectory())
	}
}

func TestAnUnsupportedPlatformIsNamed(t *testing.T) {
	g := NewWithT(t)
	g.Expect(supported("linux", "arm64")).To(Succeed())
	g.Expect(supported("darwin", "arm64")).To(MatchError(ContainSubstring("darwin/arm64")))
}
