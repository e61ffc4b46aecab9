package locate

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html"

	"apollobar/internal/document/markup"
)

// element is where a piece is in a page's tree.
type element struct {
	// nodes are elements that hold the same text, the outermost first. A section has none, and text its own.
	nodes []*html.Node
	// rank is that of a heading, from 1 to 6.
	rank int
}

var looks = map[string]string{"ul": "list", "ol": "list", "li": "item", "table": "table", "tr": "row", "td": "cell", "th": "cell"}

// readElement returns nil for what shows no text.
func (o *Outline) readElement(n *html.Node) *Piece {
	children := o.readChildren(n)
	if len(children) == 0 && n.Data != "td" && n.Data != "th" {
		return nil
	}
	p := &Piece{Look: looks[n.Data], Struck: markup.Struck(n), Children: children, element: element{nodes: []*html.Node{n}}}
	switch {
	case len(n.Data) == 2 && n.Data[0] == 'h' && '1' <= n.Data[1] && n.Data[1] <= '6':
		p.Look, p.rank = "heading", int(n.Data[1]-'0')
	case p.Look != "":
	case markup.BreaksLine(n), n.Type == html.DocumentNode:
		p.Look = "block"
	default:
		p.Look = "inline"
	}
	if len(children) != 1 || children[0].Number == 0 || p.Look == "list" || p.Look == "table" || p.Look == "row" {
		if p.Look == "block" && isHeader(n) && children[0].rank > 0 {
			p.Look, p.rank = "header", children[0].rank
		}
		p.Children = o.inSections(children, true)
		return o.add(p)
	}
	// A wrapper is the piece that it wraps.
	only := children[0]
	if p.Look != "block" && p.Look != "inline" && (only.Look == "list" || only.Look == "table") {
		return o.add(p)
	}
	if only.Look == "inline" || p.Look != "inline" && p.Look != "block" {
		only.Look = p.Look
	}
	only.nodes, only.rank, only.Struck = append(p.nodes, only.nodes...), max(p.rank, only.rank), only.Struck || p.Struck
	return only
}

// isHeader reports whether n is made for holding a heading and what goes with it.
func isHeader(n *html.Node) bool {
	return n.Data == "header" || n.Data == "hgroup" || slices.ContainsFunc(wordInName().FindAllString(markup.Attr(n, "class"), -1), func(word string) bool {
		return slices.Contains([]string{"head", "header", "heading"}, strings.ToLower(word))
	})
}

func (o *Outline) readChildren(parent *html.Node) []*Piece {
	var children []*Piece
	text := func(n *html.Node, text string) {
		if len(children) > 0 || strings.TrimSpace(text) != "" {
			children = append(children, &Piece{Text: text, element: element{nodes: []*html.Node{n}}})
		}
	}
	for n := range parent.ChildNodes() {
		switch {
		case o.isFull():
		case n.Type == html.TextNode:
			text(n, n.Data)
		case n.Type != html.ElementNode, markup.NeverShown(n), markup.Hidden(n):
		case n.Data == "br":
			text(n, " ")
		case n.Data == "input":
			text(n, markup.Text(n))
		case n.Data == "thead", n.Data == "tbody", n.Data == "tfoot":
			children = append(children, o.readChildren(n)...)
		default:
			if child := o.readElement(n); child != nil {
				children = append(children, child)
			}
		}
	}
	for len(children) > 0 && children[len(children)-1].isSpace() {
		children = children[:len(children)-1]
	}
	return children
}

// inSections puts each heading together with what follows it, up to the next of its rank or a footer.
// A heading that starts its parent and has no such successor needs no section: the parent is one.
func (o *Outline) inSections(pieces []*Piece, mayLead bool) []*Piece {
	var grouped []*Piece
	for i := 0; i < len(pieces); i++ {
		head, end := pieces[i], len(pieces)
		if head.rank == 0 {
			grouped = append(grouped, head)
			continue
		}
		// The footer of a parent that a heading leads is that heading's own.
		ends := func(p *Piece) bool {
			return p.rank > 0 && p.rank <= head.rank || p.tag() == "footer" && (i > 0 || !mayLead)
		}
		if next := slices.IndexFunc(pieces[i+1:], ends); next >= 0 {
			end = i + 1 + next
		}
		content := append([]*Piece{head}, o.inSections(pieces[i+1:end], false)...)
		if i == 0 && end == len(pieces) && mayLead {
			return content
		}
		grouped, i = append(grouped, o.add(&Piece{Look: "block", Children: content})), end-1
	}
	return grouped
}

func (p *Piece) isSpace() bool { return p.Number == 0 && strings.TrimSpace(p.Text) == "" }

// parts are p's children, without the spaces between them.
func (p *Piece) parts() []*Piece {
	return slices.DeleteFunc(slices.Clone(p.Children), (*Piece).isSpace)
}

// extent returns the nodes that p is made of.
func (p *Piece) extent() []*html.Node {
	if p.nodes != nil {
		return p.nodes[:1]
	}
	var nodes []*html.Node
	for _, child := range p.Children {
		nodes = append(nodes, child.extent()...)
	}
	return nodes
}

// row returns one of the items of p as a list: the last that is of the same kind as the one before it.
func (p *Piece) row() *html.Node {
	var last *html.Node
	for _, child := range slices.Backward(p.parts()) {
		switch {
		case child.Number == 0, child.nodes == nil, child.Look == "cell":
		case child.Look == "item", child.Look == "row":
			return child.nodes[0]
		case last != nil && last.Data == child.nodes[0].Data && markup.Attr(last, "class") == markup.Attr(child.nodes[0], "class") && child.Look != "inline":
			return last
		default:
			last = child.nodes[0]
		}
	}
	return nil
}

// isItem reports whether p is an item of a list, or one of several boxes of a class that each start with a name.
func (p *Piece) isItem() bool {
	if p.Look != "block" || p.nodes == nil || p.parent == nil {
		return p.Look == "item"
	}
	kind := func(p *Piece) string { return p.tag() + "." + markup.Attr(p.extent()[0], "class") }
	alike := 0
	for _, other := range p.parent.parts() {
		if other.Look != "block" || other.nodes == nil || kind(other) != kind(p) {
			continue
		}
		first := other.parts()[0]
		if kind(first) != kind(p.parts()[0]) || !strings.ContainsFunc(first.words(), unicode.IsLetter) {
			return false
		}
		alike++
	}
	return alike > 1 && markup.Attr(p.nodes[0], "class") != ""
}
