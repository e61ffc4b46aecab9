package locate

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"apollobar/internal/document"
	"apollobar/internal/document/markup"
	"apollobar/internal/document/prose"
	"apollobar/internal/problem"
)

// Narrowing is a key of a watch and its value. With no Key it is the whole page.
type Narrowing struct {
	Key, Value string
	// Box is the number of the one that it picks.
	Box int
}

var errNoHold = problem.Errorf("no hold", "nothing lasting marks this part, so it could be lost or mistaken for another; press Wider")

// Pick returns the narrowing for a box of d's outline or, if nothing lasting marks that, for
// the nearest around it. With items, it is for each item of the list that the box is, or is in.
func Pick(ctx context.Context, d *document.Document, number int, items bool) (Narrowing, error) {
	o, err := Of(ctx, d)
	if err != nil {
		return Narrowing{}, err
	}
	if number < 1 || number > len(o.boxes) {
		return Narrowing{}, problem.Errorf(problem.Invalid, "the page has no such part; press Choose… again")
	}
	b := o.boxes[number-1]
	if b.comesAndGoes() {
		b = b.parent
	}
	for items && b != nil && !b.isList() {
		b = b.parent
	}
	if b == nil {
		return Narrowing{}, problem.Errorf(noList, "that is not in a list; point at one of the items that come and go")
	}
	for pointed := b; ; b = b.parent {
		var part Narrowing
		if d.Format == document.JSON {
			part, err = b.filter()
		} else if b != o.Root || items {
			part, err = b.locate(ctx, d.Root, items)
		}
		if errors.Is(err, errNoHold) && !items && b.parent != o.Root {
			continue
		}
		if part.Box = b.Number; b != pointed && part.Key == "select" {
			return pointed.within(ctx, d.Root, part), nil
		}
		return part, err
	}
}

// within narrows the selector of a box around b down to b, if a sure name marks it there.
func (b *Box) within(ctx context.Context, root *html.Node, around Narrowing) Narrowing {
	var selectors []string
	for _, n := range b.nodes {
		for _, own := range namesOf(n, what) {
			selectors = append(selectors, around.Value+" "+own.css)
		}
	}
	if selector, _ := (Target{Root: root, Fits: b.is}).first(ctx, selectors); selector != "" {
		return Narrowing{Key: "select", Value: selector, Box: b.Number}
	}
	return around
}

// locate returns the first way to mark b that picks it and nothing else: a sure name, words nearby, or any selector.
func (b *Box) locate(ctx context.Context, root *html.Node, items bool) (Narrowing, error) {
	t := Target{Root: root, Elements: b.nodes, Fits: b.is}
	selector, matches := t.first(ctx, t.byName(which|what), b.paths(ctx, root), t.byName(what|perhapsWhat), t.byPath(), t.byName(which|what|looks))
	if selector == "" {
		return Narrowing{}, cmp.Or(ctx.Err(), error(errNoHold))
	}
	key, step, toItem := "select", " > ", ""
	if selector[0] == '/' {
		key, step = "xpath", "/"
	}
	for n := b.row(); items && n != matches[0]; n = n.Parent {
		toItem = step + n.Data + toItem
	}
	return Narrowing{Key: key, Value: selector + toItem}, nil
}

// is reports whether the nodes are b and nothing else.
func (b *Box) is(nodes []*html.Node) bool {
	if b.nodes != nil {
		return len(nodes) == 1 && slices.Contains(b.nodes, nodes[0])
	}
	letters := func(nodes []*html.Node) string {
		return strings.Join(strings.Fields(prose.Seamless(markup.Text(nodes...))), "")
	}
	return nodes[0] == b.extent()[0] && letters(nodes) == letters(b.extent())
}
