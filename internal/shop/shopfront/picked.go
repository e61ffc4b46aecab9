package shopfront

import (
	"golang.org/x/net/html"

	"apollobar/internal/document/markup"
)

// Owner is whose price an element holds.
type Owner int

// The owners.
const (
	Own       Owner = iota // it is the price of the page's product
	Beside                 // it may be that, or that of a ticket, a plan or a size
	Card                   // it is on the card of a product that has a page of its own
	Suggested              // it is in a box of products that the shop suggests
)

// OwnerOf returns whose price n holds.
func (p *Page) OwnerOf(n *html.Node) Owner {
	switch own, ok := p.Price(); {
	case ok && (markup.Holds(n, own.node) || markup.Holds(own.node, n)):
		return Own
	case markup.Within(n, func(a *html.Node) bool { return !p.holdsTitle(a) && (p.suggested[a] || IsSuggestion(a)) }) && p.title != nil:
		return Suggested
	case p.isOnCard(n, nil):
		return Card
	}
	return Beside
}

// SignsAround returns the signs in the widest small box around a price that has neither the title nor another price like it.
func (p *Page) SignsAround(price *html.Node) Signs {
	isTwin := func(n *html.Node) bool { return n != price && n.Data == price.Data && p.shapeOf(n) == p.shapeOf(price) }
	box := price
	for up := box.Parent; up != nil && !p.holdsTitle(up) && shortText(up, maxStockBox) != "" && markup.First(up, isTwin) == nil; up = up.Parent {
		box = up
	}
	return p.SignsIn([]*html.Node{box})
}
