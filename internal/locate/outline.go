package locate

import (
	"context"

	"golang.org/x/net/html"

	"apollobar/internal/document"
)

const (
	maxBoxes = 20_000
	// maxJSON bounds the memory of a whole document held as values.
	maxJSON = 2 << 20
)

// Outline is a page in boxes. The same page always gives the same numbers.
type Outline struct {
	Root *Box
	// Cut says that the page goes on past the limit of boxes.
	Cut   bool
	boxes []*Box
}

// Box is something that can be pointed at, or with no Number only a run of text.
type Box struct {
	Number int
	// Look is how to draw it: block, inline, heading, header, list, item, table, row, cell or member.
	Look string
	// Label is the name of a JSON member.
	Label    string
	Text     string
	Struck   bool
	Children []*Box

	parent *Box
	// nodes are elements that hold the same text, the outermost first. A section has none, and text its own.
	nodes []*html.Node
	// rank is that of a heading, from 1 to 6.
	rank int
	// value is that of a member of JSON.
	value   any
	isArray bool
}

// Of outlines d. The boxes' text may be used after d has gone.
func Of(ctx context.Context, d *document.Document) (*Outline, error) {
	o := &Outline{}
	switch d.Format {
	case document.JSON:
		return o, o.readJSON(d.Body)
	case document.HTML, document.XML:
		root, err := d.Tree(ctx)
		if err == nil {
			o.Root = o.readElement(root)
		}
		return o, err
	}
	return o, nil
}

// Redact replaces all the text that is shown with what hide makes of it.
func (b *Box) Redact(hide func(string) string) {
	b.Label, b.Text = hide(b.Label), hide(b.Text)
	for _, child := range b.Children {
		child.Redact(hide)
	}
}

// IsTitle reports whether b is a heading of the first rank, where a page starts after its menus.
func (b *Box) IsTitle() bool { return b.rank == 1 && b.Look != "header" }

func (o *Outline) add(b *Box) *Box {
	o.boxes = append(o.boxes, b)
	b.Number = len(o.boxes)
	for _, child := range b.Children {
		child.parent = b
	}
	return b
}

func (o *Outline) isFull() bool {
	o.Cut = len(o.boxes) >= maxBoxes
	return o.Cut
}

func (b *Box) isList() bool { return b.isArray || b.nodes != nil && b.row() != nil }
