package quickhtml

import (
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// end closes the element that an end tag names, or ignores a tag that names none.
func (b *builder) end(t *html.Token) bool {
	switch a := t.DataAtom; {
	case a == atom.Head && b.phase == inHead:
		b.advance(afterHead)
		return true
	case b.phase < inBody:
		return a != atom.Head && a != atom.Body && a != atom.Html && a != atom.Br
	case a == atom.Body, a == atom.Html:
		// Whatever follows still goes in the body.
		return !holdsOnlyTableParts(b.top.DataAtom)
	case b.top.Data == t.Data:
		b.close()
		return true
	case tableLevel(a) > 0:
		return b.endTablePart(a)
	case holdsOnlyTableParts(b.top.DataAtom), b.top.DataAtom == atom.Template, a == atom.Template:
		return false
	case a == atom.Br:
		return b.start(&html.Token{DataAtom: a, Data: t.Data})
	}

	n := b.top
	for n.Data != t.Data && (!isHeading(n.DataAtom) || !isHeading(t.DataAtom)) {
		if n.Parent != nil && !startsScope(n.DataAtom) {
			n = n.Parent
			continue
		}
		if t.DataAtom == atom.P {
			b.imply(atom.P)
			b.close()
		}
		return t.DataAtom != atom.Form
	}
	return b.closeThrough(n)
}

// closeThrough closes outer and all that is open inside it.
func (b *builder) closeThrough(outer *html.Node) bool {
	for ; b.top != outer; b.close() {
		if !endsWith(b.top.DataAtom, outer.DataAtom) {
			return false
		}
	}
	b.close()
	// Which of two like formatting elements is meant depends on how many there were.
	return !isFormatting(outer.DataAtom) || !b.inside(outer.DataAtom, 0)
}

// endsWith reports whether the end of outer is simply the end of inner too.
func endsWith(inner, outer atom.Atom) bool {
	switch {
	case isFormatting(inner), inner == atom.Form:
		return false
	case outer == atom.Form:
		return inner == atom.P || inner == atom.Li || inner == atom.Dd || inner == atom.Dt
	case outer == atom.Li:
		return inner != atom.Ul && inner != atom.Ol
	case outer == atom.P:
		return inner != atom.Button
	}
	return isContainer(outer) || startsScope(outer) || !isContainer(inner)
}

func (b *builder) endParagraph() bool {
	p := b.inScope(atom.P)
	return p == nil || b.closeThrough(p)
}

func (b *builder) endTablePart(a atom.Atom) bool {
	for ; b.top.DataAtom != a; b.close() {
		inner := b.top.DataAtom
		if level := tableLevel(inner); level > 0 && level <= tableLevel(a) || level == 0 && (startsScope(inner) || inner == atom.Form || inner == atom.Body) {
			return false
		}
	}
	b.close()
	return true
}

// inScope returns the innermost open a that a tag here could end, or nil.
func (b *builder) inScope(a atom.Atom) *html.Node {
	for n := b.top; n != nil && !startsScope(n.DataAtom); n = n.Parent {
		if n.DataAtom == a {
			return n
		}
	}
	return nil
}
