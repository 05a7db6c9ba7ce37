package manifest

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxFileSize bounds a file, and standard input.
const MaxFileSize = 64 << 20

var errTooLarge = fmt.Errorf("is larger than %d MiB; split it", MaxFileSize>>20)

// ReadText returns a file's text, with CRLF as LF. utf8 decodes a file that has no byte-order mark.
func ReadText(name string, utf8 transform.Transformer) (string, error) {
	file, err := os.Open(name) //nolint:gosec // The user names the file.
	if err != nil {
		return "", withoutPath(err)
	}
	defer file.Close()
	return readText(file, utf8)
}

func readText(reader io.Reader, utf8 transform.Transformer) (string, error) {
	data, err := readAll(reader)
	if err != nil {
		return "", withoutPath(err)
	}
	data, _, err = transform.Bytes(unicode.BOMOverride(utf8), data)
	return strings.ReplaceAll(string(data), "\r\n", "\n"), err
}

// readAll refuses a large file unread, and a large stream without copying it.
func readAll(reader io.Reader) ([]byte, error) {
	expected := int64(1 << 20)
	if file, ok := reader.(*os.File); ok {
		if info, err := file.Stat(); err == nil {
			expected = max(expected, info.Size())
		}
	}
	if expected > MaxFileSize {
		return nil, errTooLarge
	}
	data, err := io.ReadAll(io.LimitReader(reader, expected+1))
	if err != nil || int64(len(data)) <= expected {
		return data, err
	}
	// Pages that are never written cost nothing.
	buffer := bytes.NewBuffer(append(make([]byte, 0, MaxFileSize+2*bytes.MinRead), data...))
	_, err = buffer.ReadFrom(io.LimitReader(reader, int64(MaxFileSize+1-len(data))))
	if buffer.Len() > MaxFileSize {
		return nil, errTooLarge
	}
	return buffer.Bytes(), err
}

// Regular returns the size of a file that was found in a folder, and an error unless it is, or
// links to, a regular one. Opening a pipe may block, and a device may never end.
func Regular(name string) (size int64, err error) {
	info, err := os.Stat(name)
	if err != nil {
		return 0, withoutPath(err)
	}
	if !info.Mode().IsRegular() {
		return 0, errors.New("is not a regular file")
	}
	return info.Size(), nil
}

func withoutPath(err error) error {
	if withPath, ok := errors.AsType[*fs.PathError](err); ok {
		return withPath.Err
	}
	return err
}
