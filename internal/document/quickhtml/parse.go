// Package quickhtml builds the tree of html.Parse for a page whose markup needs
// only simple repairs, such as tags left out or left over, and gives up on any
// other. It exists because parsing is most of a check: it takes nine in ten
// saved shop pages, and with the rest needs a quarter of the CPU time of html.Parse.
//
// It is faster because the tree's strings point into the source and its nodes
// are reused. It is simple because it never closes a formatting element early
// and never moves a node, which is where HTML's parsing is hard. Fuzz tests
// hold the two parsers to the same elements and text.
package quickhtml

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// Parse returns false if it gives up. Comments and the doctype, which nothing
// reads, are left out, so one run of text may be several nodes.
func Parse(source string) (*Tree, bool) {
	if len(source) > maxSource || strings.IndexByte(source, 0) >= 0 {
		return nil, false
	}
	if strings.IndexByte(source, '\r') >= 0 {
		source = strings.ReplaceAll(strings.ReplaceAll(source, "\r\n", "\n"), "\r", "\n")
	}
	tree := &Tree{Root: &html.Node{Type: html.DocumentNode}}
	b := builder{lexer: lexer{rest: source}, tree: tree, top: tree.Root}
	for b.rest != "" {
		if !b.step() || b.depth > maxDepth {
			tree.Release()
			return nil, false
		}
	}
	b.advance(inBody)
	return tree, true
}

// maxSource bounds the memory of a tree that nothing else watches over.
const maxSource = 4 << 20

// maxDepth is well within html.Parse's limit of 512.
const maxDepth = 256

// phase is how far into the page's skeleton the builder is.
type phase int

const (
	beforeHTML phase = iota
	beforeHead
	inHead
	afterHead
	inBody
)

// builder's methods return false to give up.
type builder struct {
	lexer
	tree  *Tree
	top   *html.Node // the open elements are top and its ancestors
	head  *html.Node
	depth int
	phase phase
}

func (b *builder) step() bool {
	t, ok := b.next()
	switch {
	case !ok:
		return false
	case t.Type == html.TextToken:
		return b.text(t.Data)
	case t.Type == html.EndTagToken:
		return b.end(&t)
	case t.Type == html.CommentToken:
		// In a pre, a comment decides whether the newline after it is kept.
		return b.top.DataAtom != atom.Pre || b.top.FirstChild != nil
	}
	return b.start(&t)
}

func (b *builder) text(data string) bool {
	if b.phase < inBody {
		visible := strings.TrimLeft(data, whitespace)
		if b.phase >= inHead {
			b.addText(data[:len(data)-len(visible)])
		}
		if data = visible; data == "" {
			return true
		}
		b.advance(inBody)
	}
	if holdsOnlyTableParts(b.top.DataAtom) && strings.TrimLeft(data, whitespace) != "" {
		return false
	}
	b.addText(data)
	return true
}

func (b *builder) start(t *html.Token) bool {
	switch a := t.DataAtom; a {
	case atom.Html:
		return b.skeleton(t, beforeHTML, beforeHead)
	case atom.Head:
		return b.skeleton(t, beforeHead, inHead)
	case atom.Body:
		return b.skeleton(t, afterHead, inBody)
	case atom.Base, atom.Link, atom.Meta, atom.Title, atom.Script, atom.Style, atom.Noscript:
		if !b.makeRoomForMetadata(a) {
			return false
		}
		if b.phase == afterHead {
			// It goes back into the head.
			b.top = b.head
			defer func() { b.top = b.head.Parent }()
		}
	case atom.Caption, atom.Colgroup, atom.Col, atom.Thead, atom.Tbody, atom.Tfoot, atom.Tr, atom.Td, atom.Th:
		if !b.makeRoomInTable(a) {
			return false
		}
	case atom.Template:
		if b.phase < inBody || holdsOnlyTableParts(b.top.DataAtom) {
			return false
		}
	default:
		if b.advance(inBody); holdsOnlyTableParts(b.top.DataAtom) || !b.makeRoom(a) {
			return false
		}
	}

	switch t.DataAtom {
	case atom.Svg:
		return b.drawing(t)
	case atom.Area, atom.Base, atom.Br, atom.Col, atom.Embed, atom.Hr, atom.Img, atom.Input, atom.Link, atom.Meta,
		atom.Param, atom.Source, atom.Track, atom.Wbr:
		b.open(t)
		b.close()
	case atom.Script, atom.Style, atom.Noscript, atom.Iframe, atom.Title, atom.Textarea:
		b.open(t)
		data, ok := b.rawText(t)
		b.addText(data)
		b.close()
		return ok
	default:
		b.open(t)
	}
	return true
}

// skeleton opens html, head or body, which is due in one phase and starts the next.
func (b *builder) skeleton(t *html.Token, due, next phase) bool {
	if b.advance(due); b.phase == due {
		b.open(t)
		b.phase = next
		return true
	}
	// A second one only adds its attributes to the first.
	if first := b.inScope(t.DataAtom); first != nil && t.DataAtom != atom.Head {
		for _, a := range t.Attr {
			if !slices.ContainsFunc(first.Attr, func(had html.Attribute) bool { return had.Key == a.Key }) {
				first.Attr = append(first.Attr, a)
			}
		}
		return len(first.Attr) <= maxAttrs
	}
	return b.inScope(atom.Html) != nil
}

func (b *builder) makeRoomForMetadata(a atom.Atom) bool {
	if b.advance(inHead); b.phase == afterHead && a == atom.Noscript {
		b.advance(inBody)
	}
	parent := b.top.DataAtom
	return !holdsOnlyTableParts(parent) || parent != atom.Colgroup && (a == atom.Script || a == atom.Style)
}

// advance supplies the parts of the skeleton that the page left out.
func (b *builder) advance(to phase) {
	for ; b.phase < to; b.phase++ {
		switch b.phase {
		case beforeHTML:
			b.imply(atom.Html)
		case beforeHead:
			b.imply(atom.Head)
		case inHead:
			b.head = b.top
			b.close()
		case afterHead:
			b.imply(atom.Body)
		}
	}
}

// makeRoom closes what the start of an a ends.
func (b *builder) makeRoom(a atom.Atom) bool {
	switch a {
	case atom.A, atom.Button, atom.Select:
		return !b.inside(a, 0)
	case atom.Input:
		return !b.inside(atom.Select, 0)
	case atom.Option, atom.Optgroup:
		b.closeIf(atom.Option)
		return b.top.DataAtom == atom.Select || b.top.DataAtom == atom.Datalist || b.top.DataAtom == atom.Optgroup && a == atom.Option
	case atom.Table:
		// Whether this ends a paragraph depends on the doctype.
		return !b.inside(atom.P, 0)
	case atom.Hr:
		return b.endParagraph() && !b.inside(atom.Select, 0)
	case atom.Form:
		return b.endParagraph() && !b.inside(atom.Form, 0)
	case atom.Li:
		return b.endParagraph() && (b.closeIf(atom.Li) || !b.inside(atom.Li, atom.Ul) || !b.inside(atom.Li, atom.Ol))
	case atom.Dd, atom.Dt:
		return b.endParagraph() && (b.closeIf(atom.Dd) || b.closeIf(atom.Dt) || !b.inside(atom.Dd, atom.Dl) && !b.inside(atom.Dt, atom.Dl))
	case atom.Basefont, atom.Bgsound, atom.Frame, atom.Frameset, atom.Image, atom.Keygen, atom.Listing, atom.Math, atom.Nobr,
		atom.Noembed, atom.Noframes, atom.Plaintext, atom.Rb, atom.Rp, atom.Rt, atom.Rtc, atom.Xmp:
		return false
	}
	return !IsBlock(a) || b.endParagraph() && (!isHeading(a) || !isHeading(b.top.DataAtom))
}

// makeRoomInTable closes and implies table parts until an a can go in the open one.
func (b *builder) makeRoomInTable(a atom.Atom) bool {
	want := tableLevel(a)
	b.closeIf(atom.P)
	for tableLevel(b.top.DataAtom) >= want {
		b.close()
	}
	if parent := b.top.DataAtom; !holdsOnlyTableParts(parent) || (a == atom.Col) != (parent == atom.Colgroup) {
		return false
	}
	for level := tableLevel(b.top.DataAtom) + 1; level < want; level++ {
		b.imply([...]atom.Atom{2: atom.Tbody, 3: atom.Tr}[level])
	}
	return true
}

// inside reports whether an a is open, looking no further out than a barrier.
func (b *builder) inside(a, barrier atom.Atom) bool {
	for n := b.top; n != nil && (barrier == 0 || n.DataAtom != barrier); n = n.Parent {
		if n.DataAtom == a {
			return true
		}
	}
	return false
}

func (b *builder) imply(a atom.Atom) { b.open(&html.Token{DataAtom: a, Data: a.String()}) }

func (b *builder) open(t *html.Token) {
	n := b.add(html.ElementNode, t.Data)
	n.DataAtom, n.Attr = t.DataAtom, b.tree.keep(t.Attr)
	b.top = n
	b.depth++
}

func (b *builder) close() {
	b.top = b.top.Parent
	b.depth--
}

func (b *builder) closeIf(a atom.Atom) bool {
	if b.top.DataAtom != a {
		return false
	}
	b.close()
	return true
}

func (b *builder) addText(data string) {
	if a := b.top.DataAtom; (a == atom.Pre || a == atom.Textarea) && b.top.FirstChild == nil {
		data = strings.TrimPrefix(strings.TrimPrefix(data, "\r"), "\n")
	}
	if data != "" {
		b.add(html.TextNode, data)
	}
}

func (b *builder) add(kind html.NodeType, data string) *html.Node {
	n := b.tree.newNode()
	n.Type, n.Data = kind, data
	b.top.AppendChild(n)
	return n
}
