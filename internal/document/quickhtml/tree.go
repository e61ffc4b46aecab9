package quickhtml

import (
	"sync"

	"golang.org/x/net/html"
)

// Tree is a parsed document.
type Tree struct {
	Root *html.Node

	slabs []*slab
	nodes []html.Node      // what is unused of the last slab
	attrs []html.Attribute // likewise
}

// slab is memory for a part of a tree. Collecting a tree's garbage costs more than building it, so slabs are reused.
type slab struct {
	nodes [256]html.Node
	attrs [2 * maxAttrs]html.Attribute
}

var slabs = sync.Pool{New: func() any { return new(slab) }}

// Release lets later trees use this one's memory. Its nodes must not be used again; its strings may.
func (t *Tree) Release() {
	for _, s := range t.slabs {
		*s = slab{}
		slabs.Put(s)
	}
	*t = Tree{}
}

func (t *Tree) newNode() *html.Node {
	if len(t.nodes) == 0 {
		t.grow()
	}
	n := &t.nodes[0]
	t.nodes = t.nodes[1:]
	return n
}

// keep returns a lasting copy of at most maxAttrs attributes.
func (t *Tree) keep(attrs []html.Attribute) []html.Attribute {
	if len(t.attrs) < len(attrs) {
		t.grow()
	}
	n := copy(t.attrs, attrs)
	kept := t.attrs[:n:n]
	t.attrs = t.attrs[n:]
	return kept
}

func (t *Tree) grow() {
	s := slabs.Get().(*slab)
	t.slabs, t.nodes, t.attrs = append(t.slabs, s), s.nodes[:], s.attrs[:]
}
