package shopfront

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"apollobar/internal/document/markup"
	"apollobar/internal/document/prose"
	"apollobar/internal/shop/offer"
)

// maxStockBox is the most bytes of text in the box that a selector names.
const maxStockBox = 1500

// Signs are the buttons and lines by which a page, or a part of it, tells of the stock.
type Signs struct {
	Stock offer.Stock
	// Words are those that say so, each in quotation marks.
	Words string
	// Stated says that the claim rests on more than a buy button or a bare "unavailable".
	Stated bool
	// Inferred says that its bad news is read from the markup alone.
	Inferred bool

	signs []sign
}

// Signs returns the buy button and the stock line nearest to the title.
func (p *Page) Signs() Signs {
	price, hasPrice := p.Price()
	signs := slices.DeleteFunc(p.withoutHidden(p.signs), func(s sign) bool {
		// With no price, "Buy" leads to a shop, and a disabled button waits for the script that fills the page in.
		return !hasPrice && (s.stock == offer.Disabled || s.stock == offer.InStock && s.vague && s.isButton)
	})
	button, hasButton := nearestButton(signs)
	hasButton = hasButton && (button.at.distance() <= nearTitle || hasPrice && p.follows(button, price))
	signs = slices.DeleteFunc(signs, func(s sign) bool {
		byButton := hasButton && abs(s.at.offset-button.at.offset) <= 2*beside
		return !byButton && (s.isButton || s.at.distance() > nearTitle && slotOf(s.node) == nil) || s.stock > offer.InStock && p.isOnOneOfSeveral(s.node, nil)
	})
	return p.withHints(sumOf(p.withoutAsides(signs)), p.lines[max(0, p.titleLine-beside):min(len(p.lines), p.titleLine+nearTitle)], nil)
}

// isHidden reports whether a style keeps s from a shopper.
func (p *Page) isHidden(s sign) bool {
	// Only a button's own transparency counts: a box around one fades in.
	return markup.Struck(s.node) || p.isStyledAway(s.node) || s.isButton && markup.Property(markup.Attr(s.node, "style"), "opacity") == "0"
}

// withoutHidden returns the signs that a shopper is shown. Bad news that is hidden beside good news that is not still counts,
// since a script may reveal it. Where all good news is hidden, a buy button is as good as disabled.
func (p *Page) withoutHidden(signs []sign) []sign {
	if !slices.ContainsFunc(signs, func(s sign) bool { return s.stock == offer.InStock && p.isHidden(s) }) {
		return slices.Clone(signs)
	}
	shown := slices.DeleteFunc(slices.Clone(signs), p.isHidden)
	if i := slices.IndexFunc(signs, isLiveButton); i >= 0 && !slices.ContainsFunc(shown, func(s sign) bool { return s.stock == offer.InStock }) {
		hidden := signs[i]
		hidden.stock, hidden.inferred, hidden.text = offer.Disabled, true, hidden.text+" (hidden)"
		shown = append(shown, hidden)
	}
	return shown
}

func isLiveButton(s sign) bool { return s.isButton && s.stock == offer.InStock }

// withoutAsides drops the bad news in a sidebar, if the buy button is outside it. Otherwise the sidebar may be where one buys.
func (p *Page) withoutAsides(signs []sign) []sign {
	isAside := func(s sign) bool {
		return markup.Within(s.node, func(n *html.Node) bool {
			return (n.DataAtom == atom.Aside || markup.Attr(n, "role") == "complementary") && !p.holdsTitle(n)
		})
	}
	if !slices.ContainsFunc(signs, func(s sign) bool { return isLiveButton(s) && !isAside(s) }) {
		return signs
	}
	return slices.DeleteFunc(signs, func(s sign) bool { return s.stock > offer.InStock && isAside(s) })
}

// HasGoodNews reports whether a line or a button says that the product is in stock, whatever the others say.
func (sum Signs) HasGoodNews() bool {
	return slices.ContainsFunc(sum.signs, func(s sign) bool { return s.stock == offer.InStock })
}

// OnlyLinks reports whether the signs are all links to other pages, as on a maker's page about a product.
func (p *Page) OnlyLinks(sum Signs) bool {
	return !slices.ContainsFunc(sum.signs, func(s sign) bool { return !markup.Within(s.node, p.leadsAway) })
}

// slotOf returns the element close around n whose id says that it is for the stock, or nil.
func slotOf(n *html.Node) *html.Node {
	for level := 0; level < 3 && n != nil; level, n = level+1, n.Parent {
		if isNamedByID(n) && stockNames.in(identifierWords(markup.Attr(n, "id"))) {
			return n
		}
	}
	return nil
}

// follows reports whether a button that is far from the title goes with price: it
// is close to that price, or to a repeat of it, or else no other price is closer.
func (p *Page) follows(button sign, price Amount) bool {
	apart := func(other Amount) int { return abs(button.at.offset - other.at.offset) }
	rival := slices.ContainsFunc(p.prices, func(other Amount) bool {
		return !other.aside && !other.struck && other.Value() != price.Value() && apart(other) <= beside
	})
	return slices.ContainsFunc(p.prices, func(other Amount) bool {
		return other.Value() == price.Value() && (apart(other) <= nearButton || !rival && apart(other) <= 3*nearTitle)
	})
}

// SignsIn returns the signs in parts, all of which count.
func (p *Page) SignsIn(parts []*html.Node) Signs {
	var signs []sign
	var all []line
	for _, part := range parts {
		if markup.Within(part, markup.Hidden) {
			continue
		}
		lines := p.linesOf(part)
		for n := part.Parent; n != nil && len(lines) == 1 && lines[0].control == nil; n = n.Parent {
			// The part may be the label of a button.
			if isControl(n) {
				lines[0].control = n
			}
		}
		found := p.withoutHidden(p.signsIn(lines, part))
		found = slices.DeleteFunc(found, func(s sign) bool { return s.stock > offer.InStock && p.isOnOneOfSeveral(s.node, part) })
		if isDisabled(part) && !slices.ContainsFunc(found, func(s sign) bool { return s.stock > offer.InStock }) {
			found = []sign{{stock: offer.Disabled, text: prose.Start(markup.Text(part), maxLabel) + " (disabled)", node: part, isButton: true}}
		}
		signs, all = append(signs, found...), append(all, lines...)
	}
	return p.withHints(sumOf(p.withoutAsides(signs)), all[:min(len(all), linesAfter)], parts)
}

// sumOf returns what the signs say together.
func sumOf(signs []sign) Signs {
	if slices.ContainsFunc(signs, func(s sign) bool { return (s.isButton || s.outranks) && s.stock == offer.InStock }) {
		// A disabled button may be for another size of screen, or wait for a script.
		signs = slices.DeleteFunc(signs, func(s sign) bool { return s.stock == offer.Disabled })
	}
	if slices.ContainsFunc(signs, func(s sign) bool { return s.outranks && s.stock == offer.SoldOut }) {
		// Some shops keep the button in any case.
		signs = slices.DeleteFunc(signs, func(s sign) bool { return s.isButton && s.stock == offer.InStock })
	}
	if slices.ContainsFunc(signs, func(s sign) bool { return s.stock == offer.InStock }) {
		signs = slices.DeleteFunc(signs, func(s sign) bool { return s.stock == offer.SoldOut && s.vague && partly.in(words(s.text)) })
	}
	sum := Signs{signs: signs}
	var quoted []string
	for _, s := range signs {
		sum.Stock = max(sum.Stock, s.stock)
		if quote := `"` + s.text + `"`; !slices.Contains(quoted, quote) && len(quoted) < 3 {
			quoted = append(quoted, quote)
		}
	}
	sum.Words = strings.Join(quoted, " and ")
	sum.Stated = slices.ContainsFunc(signs, func(s sign) bool {
		return s.stock == sum.Stock && !s.vague && (!s.isButton || s.stock != offer.InStock) && s.stock != offer.Disabled
	})
	sum.Inferred = sum.Stock > offer.Later && !slices.ContainsFunc(signs, func(s sign) bool { return s.stock == sum.Stock && !s.inferred })
	// A plain "on backorder" outweighs a buy button, which is there to take the order.
	if (sum.Stock >= offer.Disabled || sum.Stock == offer.Later && !sum.Stated) && slices.ContainsFunc(signs, func(s sign) bool { return s.stock == offer.InStock && (s.isButton || !s.vague) }) {
		sum.Stock = offer.Unclear
	}
	return sum
}

// StockSelector returns a selector that reads as stock does, or "". It takes
// wide boxes, since one state's button or line is often missing in the other.
func (p *Page) StockSelector(sum Signs) string {
	var selectors []string
	var picked []*html.Node
	firstMatch := map[string]*html.Node{}
	for _, s := range sum.signs {
		if slices.ContainsFunc(picked, func(n *html.Node) bool { return markup.Holds(n, s.node) }) {
			continue
		}
		var boxes []*html.Node
		for n := s.node; n.Type == html.ElementNode && (n == s.node || shortText(n, maxStockBox) != ""); n = n.Parent {
			boxes = slices.Insert(boxes, 0, n)
			if p.holdsTitle(n) {
				break
			}
		}
		if slot := slotOf(s.node); slot != nil && len(shortText(boxes[0], maxStockBox/3)) == 0 {
			boxes = slices.Insert(boxes, 0, slot)
		}
		var matches []*html.Node
		selector := p.selector(boxes, func(nodes []*html.Node) bool {
			matches = nodes
			claim := p.SignsIn(nodes).Stock
			return claim == sum.Stock || claim == s.stock
		})
		if selector != "" && !slices.Contains(selectors, selector) {
			selectors = slices.DeleteFunc(selectors, func(earlier string) bool { return markup.Holds(matches[0], firstMatch[earlier]) })
			selectors, picked, firstMatch[selector] = append(selectors, selector), append(picked, matches...), matches[0]
		}
	}
	if p.SignsIn(picked).Stock != sum.Stock {
		return ""
	}
	return strings.Join(selectors, ", ")
}
