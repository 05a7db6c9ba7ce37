package regoplan

import (
	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/ir"
)

// queryFile is the planner's name for no file. OPA names a place there by its text.
const queryFile = "<query>"

func (u *unit) locationOf(statement ir.Stmt) *ast.Location {
	at := statement.GetLocation()
	if at.Row == 0 {
		return nil
	}
	file := u.static.Files[at.File].Value
	if file == queryFile {
		return &ast.Location{Text: at.Text, Row: at.Row, Col: at.Col}
	}
	return &ast.Location{File: file, Row: at.Row, Col: at.Col}
}

// position is a comparable ast.Location.
type position struct {
	file     string
	row, col int
}

func positionOf(at *ast.Location) position {
	if at == nil {
		return position{}
	}
	return position{at.File, at.Row, at.Col}
}

// keyPositions gives the position of an object comprehension that of its key.
type keyPositions map[position]position

func (k keyPositions) add(term *ast.Term) {
	object, isObject := term.Value.(*ast.ObjectComprehension)
	if isObject && positionOf(object.Key.Location).file != "" {
		k[positionOf(term.Location)] = positionOf(object.Key.Location)
	}
}

// conflictLocation is where topdown reports a repeated key: in a comprehension, at the key and not at the brace.
func (u *unit) conflictLocation(statement ir.Stmt) *ast.Location {
	at := u.locationOf(statement)
	if key, found := u.keys[positionOf(at)]; found {
		return &ast.Location{File: key.file, Row: key.row, Col: key.col}
	}
	return at
}
