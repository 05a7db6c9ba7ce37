// Package style_test holds the rules of style that no linter has.
package style_test

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
)

// hidesWork is false only for a header that declares what its condition tests, or that sets nothing but err.
func hidesWork(init ast.Stmt, condition ast.Expr) bool {
	assignment, assigns := init.(*ast.AssignStmt)
	if !assigns {
		return init != nil
	}
	var names []string
	for _, target := range assignment.Lhs {
		name, isName := target.(*ast.Ident)
		if !isName || (assignment.Tok != token.DEFINE && name.Name != "err" && name.Name != "_") {
			return true
		}
		names = append(names, name.Name)
	}
	for node := range ast.Preorder(condition) {
		if name, isName := node.(*ast.Ident); isName && slices.Contains(names, name.Name) {
			return false
		}
	}
	return true
}

// hiddenWork returns the places of such headers in a file. A switch has no statement in its header at all.
func hiddenWork(g *WithT, path string, source any) (places []string) {
	files := token.NewFileSet()
	file, err := parser.ParseFile(files, path, source, parser.SkipObjectResolution)
	g.Expect(err).NotTo(HaveOccurred())
	for node := range ast.Preorder(file) {
		hides := false
		switch statement := node.(type) {
		case *ast.IfStmt:
			hides = hidesWork(statement.Init, statement.Cond)
		case *ast.SwitchStmt:
			hides = statement.Init != nil
		case *ast.TypeSwitchStmt:
			hides = statement.Init != nil
		}
		if hides {
			places = append(places, fmt.Sprintf("%s:%d", path, files.Position(node.Pos()).Line))
		}
	}
	return places
}

func TestHiddenWorkIsRecognized(t *testing.T) {
	g := NewWithT(t)
	for header, want := range map[string]int{
		"if err := f(); err != nil": 0, "if v, ok := m[k]; ok": 0, "if err = f(); err != nil": 0,
		"if v, err = f(); err != nil": 1, "if s.v = f(); s.v": 1, "if f(); ok": 1, "if v := f(); ok": 1,
		"switch v := f();": 1,
	} {
		g.Expect(hiddenWork(g, "f.go", "package p; func _() { "+header+" {} }")).To(HaveLen(want), header)
	}
}

func TestNoWorkIsHiddenInHeaders(t *testing.T) {
	g := NewWithT(t)
	const root = "../.."
	var places []string
	g.Expect(filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && path != root && strings.HasPrefix(entry.Name(), "."):
			return filepath.SkipDir
		case filepath.Ext(path) == ".go":
			places = append(places, hiddenWork(g, path, nil)...)
		}
		return nil
	})).To(Succeed())
	if len(places) > 0 {
		t.Errorf("give each of these statements a line of its own:\n%s", strings.Join(places, "\n"))
	}
}
