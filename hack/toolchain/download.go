package main

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"strings"
)

// download writes the program to target if its release has the published checksum.
func download(ctx context.Context, p program, target string) error {
	checksums, err := get(ctx, p.checksums)
	if err != nil {
		return err
	}
	want, found := checksumOf(string(checksums), path.Base(p.url))
	if !found {
		return fmt.Errorf("%s has no checksum for %s", p.checksums, path.Base(p.url))
	}
	content, err := get(ctx, p.url)
	if err != nil {
		return err
	}
	if got := sha256.Sum256(content); hex.EncodeToString(got[:]) != want {
		return fmt.Errorf("%s has the checksum %x, but %s was published", p.url, got, want)
	}
	if p.member != "" {
		content, err = extract(content, p.member)
		if err != nil {
			return fmt.Errorf("reading %s from %s: %w", p.member, p.url, err)
		}
	}
	if err := os.MkdirAll(filepath.Dir(target), 0o750); err != nil {
		return err
	}
	return os.WriteFile(target, content, 0o700)
}

func get(ctx context.Context, url string) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return nil, err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("%s: %s", url, response.Status)
	}
	return io.ReadAll(response.Body)
}

// checksumOf reads sha256sum's format, or a file that holds one bare sum.
func checksumOf(checksums, file string) (sum string, found bool) {
	for line := range strings.Lines(checksums) {
		fields := strings.Fields(line)
		if len(fields) == 1 || (len(fields) == 2 && path.Base(strings.TrimPrefix(fields[1], "*")) == file) {
			return strings.ToLower(fields[0]), true
		}
	}
	return "", false
}

func extract(archive []byte, member string) ([]byte, error) {
	unzipped, err := gzip.NewReader(bytes.NewReader(archive))
	if err != nil {
		return nil, err
	}
	for files := tar.NewReader(unzipped); ; {
		header, err := files.Next()
		if err != nil {
			return nil, err
		}
		if path.Clean(header.Name) == member {
			return io.ReadAll(files)
		}
	}
}
