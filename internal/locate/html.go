package locate

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html"

	"apollobar/internal/document/markup"
	"apollobar/internal/plain"
)

var tagLooks = map[string]string{"ul": "list", "ol": "list", "li": "item", "option": "item", "table": "table", "tr": "row", "td": "cell", "th": "cell"}

// headerName is that of an element that is made for holding a heading and what goes with it.
var headerName = plain.Pattern(`\b(?:hgroup|head|header|heading)\b`)

// readElement returns nil for what shows no text.
func (o *Outline) readElement(n *html.Node) *Box {
	children := o.readChildren(n)
	if len(children) == 0 && n.Data != "td" && n.Data != "th" {
		return nil
	}
	b := &Box{Look: tagLooks[n.Data], Struck: markup.Struck(n), Children: children, nodes: []*html.Node{n}}
	switch {
	case markup.IsHeading(n):
		b.Look, b.rank = "heading", int(n.Data[1]-'0')
	case b.Look != "":
	case markup.BreaksLine(n), n.Type == html.DocumentNode:
		b.Look = "block"
	default:
		b.Look = "inline"
	}
	if len(children) != 1 || children[0].Number == 0 || b.Look == "list" || b.Look == "table" || b.Look == "row" {
		if b.Look == "block" && children[0].rank > 0 && headerName().MatchString(n.Data+" "+strings.Join(wordsOf(markup.Attr(n, "class")), " ")) {
			b.Look, b.rank = "header", children[0].rank
		}
		b.Children = o.inSections(children, true)
		return o.add(b)
	}
	// A wrapper is the box that it wraps.
	only := children[0]
	if b.Look != "block" && b.Look != "inline" && (only.Look == "list" || only.Look == "table") {
		return o.add(b)
	}
	if only.Look == "inline" || b.Look != "inline" && b.Look != "block" {
		only.Look = b.Look
	}
	only.nodes, only.rank, only.Struck = append(b.nodes, only.nodes...), max(b.rank, only.rank), only.Struck || b.Struck
	return only
}

func (o *Outline) readChildren(parent *html.Node) []*Box {
	var children []*Box
	text := func(n *html.Node, text string) {
		if len(children) > 0 || strings.TrimSpace(text) != "" {
			children = append(children, &Box{Text: text, nodes: []*html.Node{n}})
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
func (o *Outline) inSections(boxes []*Box, mayLead bool) []*Box {
	var grouped []*Box
	for i := 0; i < len(boxes); i++ {
		head, end := boxes[i], len(boxes)
		if head.rank == 0 {
			grouped = append(grouped, head)
			continue
		}
		// The footer of a parent that a heading leads is that heading's own.
		ends := func(b *Box) bool {
			return b.rank > 0 && b.rank <= head.rank || b.tag() == "footer" && (i > 0 || !mayLead)
		}
		if next := slices.IndexFunc(boxes[i+1:], ends); next >= 0 {
			end = i + 1 + next
		}
		content := append([]*Box{head}, o.inSections(boxes[i+1:end], false)...)
		if i == 0 && end == len(boxes) && mayLead {
			return content
		}
		grouped, i = append(grouped, o.add(&Box{Look: "block", Children: content})), end-1
	}
	return grouped
}

func (b *Box) isSpace() bool { return b.Number == 0 && strings.TrimSpace(b.Text) == "" }

// parts are b's children, without the spaces between them.
func (b *Box) parts() []*Box {
	return slices.DeleteFunc(slices.Clone(b.Children), (*Box).isSpace)
}

// extent returns the nodes that b is made of.
func (b *Box) extent() []*html.Node {
	if b.nodes != nil {
		return b.nodes[:1]
	}
	var nodes []*html.Node
	for _, child := range b.Children {
		nodes = append(nodes, child.extent()...)
	}
	return nodes
}

// row returns one of the items of b as a list: the last that is of the same kind as the one before it.
func (b *Box) row() *html.Node {
	var last *html.Node
	for _, child := range slices.Backward(b.parts()) {
		switch {
		case child.Number == 0, child.nodes == nil, child.Look == "cell":
		case child.Look == "item", child.Look == "row":
			return child.nodes[0]
		case alike(child.nodes[0], last) && child.Look != "inline":
			return last
		default:
			last = child.nodes[0]
		}
	}
	return nil
}

// isItem reports whether b is one of several that start with their names: an item of a list, a choice, or a box among others of its class.
func (b *Box) isItem() bool {
	if b.nodes == nil || b.parent == nil || len(b.Children) == 0 {
		return false
	}
	isChoice := func(n *html.Node) bool { return n.Data == "button" || n.Data == "label" }
	return b.Look == "item" || markup.Within(b.nodes[len(b.nodes)-1], isChoice) ||
		b.Look == "block" && markup.Attr(b.nodes[0], "class") != "" && alike(b.nodes[0], b.parent.row()) && strings.ContainsFunc(b.parts()[0].words(), unicode.IsLetter)
}

func alike(n, other *html.Node) bool { return other != nil && kindOf(n) == kindOf(other) }

// comesAndGoes reports whether b is a note on an item, such as "Sold out", that leaves nothing in its place when it goes.
func (b *Box) comesAndGoes() bool {
	item := b.parent
	if b.nodes == nil || item == nil || item.parent == nil || item.Look != "row" && !item.isItem() || item.parts()[0] == b || strings.ContainsFunc(b.words(), unicode.IsDigit) {
		return false
	}
	filled := func(b *Box) int {
		return len(slices.DeleteFunc(b.parts(), func(part *Box) bool { return part.Look == "cell" && len(part.Children) == 0 }))
	}
	own := filled(item)
	return slices.ContainsFunc(b.nodes, func(n *html.Node) bool { return n.Data == "small" }) ||
		slices.ContainsFunc(item.parent.parts(), func(other *Box) bool {
			return other.Number > 0 && other.tag() == item.tag() && filled(other) == own-1 && item.parts()[own-1] == b
		})
}
