// Package locate lets a person narrow a watch by pointing. It outlines a page as a
// reader sees it, and finds for any piece a narrowing that will still pick it
// when the page around it has changed.
package locate

import (
	"context"
	"errors"

	"apollobar/internal/document"
	"apollobar/internal/problem"
)

const (
	maxPieces = 20_000
	// maxJSON bounds the memory of a whole document held as values.
	maxJSON = 2 << 20
)

// Outline is a page in pieces. The same page always gives the same numbers.
type Outline struct {
	Root *Piece
	// Cut says that the page goes on past the limit of pieces.
	Cut    bool
	pieces []*Piece
}

// Piece is something that can be pointed at, or with no Number only a run of text.
type Piece struct {
	Number int
	// Look is how to draw it: block, inline, heading, header, list, item, table, row, cell or member.
	Look string
	// Label is the name of a JSON member.
	Label    string
	Text     string
	Struck   bool
	Children []*Piece

	parent *Piece
	element
	member
}

// Part is a narrowing. With no Key it is the whole page.
type Part struct {
	Key, Value string
	// Piece is the number of the one that it picks.
	Piece int
}

var errNoHold = problem.Errorf("no hold", "nothing lasting marks this part, so it could be lost or mistaken for another; press Wider")

// Of outlines d. The pieces' text may be used after d has gone.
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

// Pick returns the narrowing for a piece of d's outline or, if nothing lasting marks that, for
// the nearest around it. With items, it is for each item of the list that the piece is, or is in.
func Pick(ctx context.Context, d *document.Document, number int, items bool) (Part, error) {
	o, err := Of(ctx, d)
	if err != nil {
		return Part{}, err
	}
	if number < 1 || number > len(o.pieces) {
		return Part{}, problem.Errorf(problem.Invalid, "the page has no such part; press Choose… again")
	}
	p := o.pieces[number-1]
	for items && p != nil && !p.isList() {
		p = p.parent
	}
	if p == nil {
		return Part{}, problem.Errorf("no list", "that is not in a list; point at one of the items that come and go")
	}
	for {
		var part Part
		if d.Format == document.JSON {
			part, err = p.filter()
		} else if p != o.Root || items {
			part, err = p.locate(ctx, d.Root, items)
		}
		if !errors.Is(err, errNoHold) || items || p.parent == o.Root {
			part.Piece = p.Number
			return part, err
		}
		p = p.parent
	}
}

// Redact replaces all the text that is shown with what hide makes of it.
func (o *Outline) Redact(hide func(string) string) {
	for _, p := range o.pieces {
		p.Label, p.Text = hide(p.Label), hide(p.Text)
		for _, child := range p.Children {
			if child.Number == 0 {
				child.Text = hide(child.Text)
			}
		}
	}
}

// IsTitle reports whether p is a heading of the first rank, where a page starts after its menus.
func (p *Piece) IsTitle() bool { return p.rank == 1 && p.Look != "header" }

func (o *Outline) add(p *Piece) *Piece {
	o.pieces = append(o.pieces, p)
	p.Number = len(o.pieces)
	for _, child := range p.Children {
		child.parent = p
	}
	return p
}

func (o *Outline) isFull() bool {
	o.Cut = len(o.pieces) >= maxPieces
	return o.Cut
}

func (p *Piece) isList() bool { return p.isArray || p.nodes != nil && p.row() != nil }
