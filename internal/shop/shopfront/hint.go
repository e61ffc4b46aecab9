package shopfront

import (
	"slices"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"apollobar/internal/document/markup"
	"apollobar/internal/document/prose"
	"apollobar/internal/shop/offer"
)

// A hint is bad news that could be about something else, such as a branch or a size. It counts only where there is nothing to press.

// withHints returns sum, or else the first hint among lines, which are those of parts if there are any.
func (p *Page) withHints(sum Signs, lines []line, parts []*html.Node) Signs {
	if sum.Stock != offer.Unknown && sum.Stock != offer.Disabled {
		return sum
	}
	unlessForSale := func(s sign) Signs {
		if slices.ContainsFunc(lines, p.takesOrders) || parts == nil && slices.ContainsFunc(p.lines, p.takesOrders) {
			return sum
		}
		return sumOf(append([]sign{s}, sum.signs...))
	}
	for _, l := range lines {
		s, ok := p.hintOf(l)
		if !ok {
			continue
		}
		var top *html.Node
		if i := slices.IndexFunc(parts, func(part *html.Node) bool { return markup.Holds(part, s.node) }); i >= 0 {
			top = parts[i]
		}
		if p.isOnCard(s.node, top) || p.isSpareBadge(s.node) || p.isStyledAway(s.node) || markup.Within(s.node, isScripted) || p.isOnOneOfSeveral(s.node, top) {
			continue
		}
		return unlessForSale(s)
	}
	if s, ok := p.deadButton(lines); ok && sum.Stock == offer.Unknown {
		sum = unlessForSale(s)
	}
	if sum.Inferred && p.AwaitsChoice() {
		return Signs{} // the button may only be asking for a size
	}
	return sum
}

// deadButton returns the first button with words on it that follows the price, if that is disabled. It stands where one would buy.
func (p *Page) deadButton(lines []line) (sign, bool) {
	price, ok := p.Price()
	at := slices.IndexFunc(lines, func(l line) bool {
		return ok && slices.ContainsFunc(l.pieces, func(n *html.Node) bool { return markup.Holds(price.node, n) })
	})
	if at < 0 {
		return sign{}, false
	}
	for _, l := range lines[at:min(len(lines), at+nearButton)] {
		if l.control == nil || l.control.DataAtom != atom.Button && !submits(l.control) || countWords(markup.Text(l.control)) == 0 || isSize(l.text) {
			continue
		}
		s := sign{stock: offer.Disabled, text: prose.Start(l.text, maxLabel) + " (disabled)", node: l.control, isButton: true, inferred: true}
		return s, isOff(l.control) && !p.isNamedNear(l.control, 2, variantNames) && !p.isOnCard(l.control, nil)
	}
	return sign{}, false
}

func (p *Page) hintOf(l line) (sign, bool) {
	s := sign{stock: offer.SoldOut, text: prose.Start(l.text, maxLabel), node: l.pieces[0].Parent, vague: true}
	for _, piece := range l.pieces {
		if stock, vague := stockOf(piece.Data); stock == offer.SoldOut && !vague {
			s.node = piece.Parent
			return s, true
		}
	}
	if s.inferred = true; len(l.text) > maxStockLine {
		return s, false
	}
	if l.control != nil {
		s.node = l.control
	}
	text := words(l.text)
	return s, soldOut.in(text) && !otherMatter.in(text) && !partly.in(text) || l.control != nil && p.asksForAddress(l.control) || p.isMarkedSoldOut(s.node)
}

// isMarkedSoldOut reports whether n or a box close around it has a class that says so. Around the title, any box will do.
func (p *Page) isMarkedSoldOut(n *html.Node) bool {
	for level := 0; n != nil && (level < 3 || p.holdsTitle(n)); level, n = level+1, n.Parent {
		if hasState(n, soldOutNames) {
			return true
		}
	}
	return false
}

// takesOrders reports whether l labels a buy button that can be pressed, and that may be the product's.
func (p *Page) takesOrders(l line) bool {
	if l.control == nil {
		return false
	}
	s := signOf(l)
	buys := s.stock == offer.InStock || s.stock == offer.Unknown && isForCart(l.control) && !markup.Within(l.control, isDisabled)
	return buys && !p.isHidden(s) && !p.isOnCard(l.control, nil) && !p.sellsAnother(l.control, nil)
}

// isOnOneOfSeveral reports whether n is on a size or colour that is gone while another, in top if that is not nil, is not.
func (p *Page) isOnOneOfSeveral(n, top *html.Node) bool {
	return slices.ContainsFunc(p.Choices(), func(group []Choice) bool {
		return slices.ContainsFunc(group, func(c Choice) bool { return c.Holds(n) }) &&
			slices.ContainsFunc(group, func(c Choice) bool {
				return c.Stock < offer.Disabled && !c.Holds(n) && (top == nil || markup.Holds(top, c.node))
			})
	})
}
