package locate

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"apollobar/internal/document"
	"apollobar/internal/document/content"
	"apollobar/internal/document/markup"
	"apollobar/internal/document/prose"
	"apollobar/internal/problem"
)

// noList is the class of the error for a page, or a part of one, that is no list.
const noList = "no list"

var errNoList = problem.Errorf(noList, "no list was found on the page; name its items with {select}, or add {render: true} if a script fills them in")

// List is the repeated items in a page's content.
type List struct {
	// Selector matches each item, and has the form "CONTAINER > ITEM" or "CONTAINER ITEM".
	Selector string
	// Count is 0 for a list that is still empty.
	Count int
	// First has the texts of the first few items, each on one line.
	First []string
}

// FindList returns the list that d is about.
func FindList(ctx context.Context, d *document.Document) (List, error) {
	const shown, tried = 5, 3
	if d.Format != document.HTML {
		return List{}, errNoList
	}
	frame := content.FrameOf(d.Root, d.URL)
	groups := groupsIn(d.Root, frame)
	for _, g := range groups[:min(len(groups), tried)] {
		if 2*g.score < groups[0].score {
			break // a lesser list would be the wrong one
		}
		selector, items := g.selector(ctx, d.Root, frame)
		if selector == "" {
			continue
		}
		list := List{Selector: selector}
		for _, item := range items {
			if text, _ := markup.ShortText(item, 4*document.MaxLine); text != "" {
				if list.Count++; list.Count <= shown {
					list.First = append(list.First, strings.Clone(prose.Start(text, document.MaxLine/2)))
				}
			}
		}
		return list, nil
	}
	return List{}, cmp.Or(ctx.Err(), error(errNoList))
}

// selector returns one that matches all of g's items, and nothing else that is shown but more of their kind.
func (g *group) selector(ctx context.Context, root *html.Node, frame content.Frame) (string, []*html.Node) {
	t := Target{Root: root, Elements: g.parents[:1]}
	if len(g.items) == 0 {
		t.Fits = func(matches []*html.Node) bool { return slices.Equal(matches, g.parents) }
		if container, _ := t.first(ctx, t.byName(what|perhapsWhat), t.afterLabel(), t.byPath()); container != "" {
			return container + g.steps[0], nil
		}
		return "", nil
	}
	isItem := map[*html.Node]bool{}
	for _, n := range g.items {
		isItem[n] = true
	}
	t.Fits = func(matches []*html.Node) bool {
		own := 0
		for _, n := range matches {
			if isItem[n] {
				own++
			} else if text, _ := markup.ShortText(n, 1); text != "" && (frame.Has(n) || !g.mayAlsoHave(n)) {
				return false
			}
		}
		return own == len(g.items)
	}
	outer := Target{Elements: g.around()}
	var ways [][]string
	for _, wanted := range []tells{what | perhapsWhat, looks} {
		for _, step := range g.steps {
			ways = append(ways, between("", t.byName(wanted), " > "+step))
			if g.named || len(g.parents) > 1 && step != "div" {
				ways = append(ways, between("", outer.byName(wanted), " "+step))
			}
			ways = append(ways, between("", slices.Concat(t.afterLabel(), t.byPath()), " > "+step), between("", outer.byName(wanted), " "+kindOf(g.parents[0])+" > "+step))
		}
	}
	return t.first(ctx, ways...)
}

// mayAlsoHave reports whether n, which is named as g's items are, stands as they do: alone in a last row, say.
func (g *group) mayAlsoHave(n *html.Node) bool {
	first := g.parents[0]
	if len(g.parents) > 1 {
		return g.named || kindOf(n.Parent) == kindOf(first)
	}
	return g.named && n.Parent.Parent == first.Parent && kindOf(n.Parent) == kindOf(first)
}

// around returns the nearest elements that hold all of g's items.
func (g *group) around() (around []*html.Node) {
	first, last := g.parents[0], g.parents[len(g.parents)-1]
	for n := first; n != nil && len(around) < maxScopes; n = n.Parent {
		if markup.Holds(n, last) {
			around = append(around, n)
		}
	}
	return around
}
