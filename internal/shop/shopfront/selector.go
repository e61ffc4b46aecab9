package shopfront

import (
	"context"
	"slices"

	"golang.org/x/net/html"

	"apollobar/internal/document/markup"
	"apollobar/internal/locate"
	"apollobar/internal/shop/offer"
)

// selector returns a lasting selector for the first of the boxes that has one, or "".
// All that it matches is the product's own and reads rightly.
func (p *Page) selector(boxes []*html.Node, reads func([]*html.Node) bool) string {
	boxes = slices.DeleteFunc(slices.Clone(boxes), func(box *html.Node) bool { return !reads([]*html.Node{box}) })
	return locate.Target{
		Root:     p.root,
		Elements: boxes,
		Fits: func(matches []*html.Node) bool {
			i := slices.IndexFunc(boxes, func(box *html.Node) bool { return slices.Contains(matches, box) })
			return i >= 0 && !slices.ContainsFunc(matches, func(n *html.Node) bool { return n != boxes[i] && !p.mayAlsoMatch(n, boxes[i]) }) && reads(matches)
		},
		IsLabel: func(text string) bool {
			claim, _ := stockOf(text)
			return claim == offer.Unknown && !addToCart.in(words(text)) && !buy.in(words(text))
		},
	}.Selector(context.Background())
}

// mayAlsoMatch reports whether n is hidden, is next to box, or is box once more, as for another size of screen.
func (p *Page) mayAlsoMatch(n, box *html.Node) bool {
	return markup.Within(n, markup.Hidden) || (n.Parent == box.Parent || markup.Text(n) == markup.Text(box)) && !p.isOnCard(n, nil)
}
