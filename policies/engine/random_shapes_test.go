package engine_test

// shape is the type of a value.
type shape struct {
	kind kind
	// key and item are set for a collection. The key of a set is its item.
	key, item *shape
}

type kind int

const (
	anyKind kind = iota
	numberKind
	textKind
	booleanKind
	arrayKind
	setKind
	objectKind
)

var (
	anything = &shape{kind: anyKind}
	number   = &shape{kind: numberKind}
	text     = &shape{kind: textKind}
	boolean  = &shape{kind: booleanKind}
)

func arrayOf(item *shape) *shape       { return &shape{arrayKind, number, item} }
func setOf(item *shape) *shape         { return &shape{setKind, item, item} }
func objectOf(key, item *shape) *shape { return &shape{objectKind, key, item} }

func (s *shape) isCollection() bool { return s.item != nil }

// fits reports whether a value of this shape may stand where one of the other is wanted.
func (s *shape) fits(wanted *shape) bool {
	if wanted == anything {
		return true
	}
	return s.kind == wanted.kind && (!s.isCollection() || (s.key.fits(wanted.key) && s.item.fits(wanted.item)))
}

func (g *generator) scalarShape() *shape {
	return pick(g, number, number, number, text, text, boolean, anything)
}

func (g *generator) shape(depth int) *shape {
	if depth == 0 || g.chance(60) {
		return g.scalarShape()
	}
	return g.collectionShape(g.shape(depth - 1))
}

func (g *generator) collectionShape(item *shape) *shape {
	return pick(g, arrayOf(item), setOf(item), objectOf(pick(g, text, text, number), item))
}
