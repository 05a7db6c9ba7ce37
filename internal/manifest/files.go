// Package manifest reads Kubernetes objects from files as kubectl does, and
// remembers where each field stands. No error quotes a file, which may hold Secrets.
package manifest

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"upfront.dev/upfront/internal/language"
)

// Stdin is the path, and the file name, of standard input.
const Stdin = "-"

// Place is a position in a file. Line and column count from 1, and are 0 for the whole file.
type Place struct {
	File string `json:"file"`
	language.Position
}

func (p Place) String() string {
	if p.Line == 0 {
		return p.File
	}
	return fmt.Sprintf("%s:%d:%d", p.File, p.Line, p.Column)
}

// Problem says why a file, or one of its documents, cannot be used.
type Problem struct {
	Place

	Message string `json:"message"`
	// NotKubernetes marks a well-formed document that does not claim to be a Kubernetes object.
	NotKubernetes bool `json:"-"`
}

func (p Problem) String() string {
	if p.File == "" {
		return p.Message
	}
	return p.Place.String() + ": " + p.Message
}

// Inputs is what some paths hold, in the order in which kubectl would apply it.
type Inputs struct {
	Objects  []*Object
	Problems []Problem
	// Kustomizations counts those that were left out with their patches.
	Kustomizations int
	// Overlays are the files of those among them that would change an object.
	Overlays []string
}

// KubernetesProblems leaves out the documents that do not claim to be Kubernetes objects.
func (in *Inputs) KubernetesProblems() []Problem {
	return slices.DeleteFunc(slices.Clone(in.Problems), func(p Problem) bool { return p.NotKubernetes })
}

// Read reads files, folders with all that is below them, and Stdin. A problem hides nothing else.
func Read(paths []string, stdin io.Reader) Inputs {
	return ReadObserved(paths, stdin, func(int) {})
}

// ReadObserved is Read, and tells observe the size of each document before it is parsed.
func ReadObserved(paths []string, stdin io.Reader, observe func(size int)) Inputs {
	var in Inputs
	seen, known := map[string]bool{}, kustomizations{}
	for _, path := range paths {
		for _, name := range in.expand(path) {
			clean := filepath.Clean(name)
			if !seen[clean] && (name == Stdin || !known.leaveOut(clean, &in)) {
				in.readFile(name, stdin, observe)
			}
			seen[clean] = true
		}
	}
	return in
}

func (in *Inputs) expand(path string) []string {
	if info, err := os.Stat(path); path == Stdin || err != nil || !info.IsDir() {
		return []string{path}
	}
	var names []string
	// Unlike filepath.WalkDir, this follows a path that is itself a link.
	_ = fs.WalkDir(os.DirFS(path), ".", func(name string, entry fs.DirEntry, err error) error {
		full := filepath.Join(path, name)
		switch {
		case err != nil:
			in.unreadable(full, err)
		case entry.IsDir() && name != "." && strings.HasPrefix(entry.Name(), "."):
			return fs.SkipDir
		case !entry.IsDir() && slices.Contains([]string{".yaml", ".yml", ".json"}, filepath.Ext(name)):
			if _, err := Regular(full); err != nil {
				in.unreadable(full, err)
			} else {
				names = append(names, full)
			}
		}
		return nil
	})
	return names
}

func (in *Inputs) readFile(name string, stdin io.Reader, observe func(int)) {
	// Like kubectl's, this decoder replaces what is not UTF-8.
	utf8 := unicode.UTF8.NewDecoder()
	var text string
	var err error
	if name == Stdin {
		text, err = readText(stdin, utf8)
	} else {
		text, err = ReadText(name, utf8)
	}
	if err != nil {
		in.unreadable(name, err)
		return
	}
	in.parseParts(split(name, text), func(p *part) { observe(len(p.text)) })
}

func (in *Inputs) unreadable(name string, err error) {
	in.Problems = append(in.Problems, Problem{Place: Place{File: name}, Message: withoutPath(err).Error()})
}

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
	return joinedFiles.Replace(strings.ReplaceAll(string(data), "\r\n", "\n")), err
}

// joinedFiles drops the byte-order marks that stand where one file was appended to another.
var joinedFiles = strings.NewReplacer("\n\ufeff", "\n", "}\ufeff{", "}{")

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
