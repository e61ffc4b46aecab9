package shopfront

import (
	"slices"
	"strings"

	"golang.org/x/net/html"

	"apollobar/internal/document/markup"
	"apollobar/internal/document/prose"
)

// maxStockBox is the most bytes of text in the box that a selector names.
const maxStockBox = 1500

// Stock is what a page, or a part of it, says of the stock.
type Stock struct {
	Claim Claim
	// Words are those that say so, each in quotation marks.
	Words string
	// Stated says that the claim rests on more than a buy button or a bare "unavailable".
	Stated bool

	signs []sign
}

// Stock returns what the buy button and the stock line nearest to the title say.
func (p *Page) Stock() Stock {
	price, hasPrice := p.Price()
	signs := slices.DeleteFunc(p.withoutHidden(p.signs), func(s sign) bool {
		// With no price, "Buy" leads to a shop, and a disabled button waits for the script that fills the page in.
		return !hasPrice && (s.claim == Disabled || s.claim == InStock && s.vague && s.isButton)
	})
	button, hasButton := nearestButton(signs)
	hasButton = hasButton && (button.at.distance() <= nearTitle || hasPrice && p.follows(button, price))
	return sumOf(slices.DeleteFunc(signs, func(s sign) bool {
		byButton := hasButton && abs(s.at.offset-button.at.offset) <= 2*beside
		return !byButton && (s.isButton || s.at.distance() > nearTitle && slotOf(s.node) == nil)
	}))
}

// withoutHidden returns the signs that a shopper is shown. Bad news that is hidden beside good news that is not still counts, since a script may reveal it.
func (p *Page) withoutHidden(signs []sign) []sign {
	isHidden := func(s sign) bool {
		return markup.Struck(s.node) || p.isStyledAway(s.node) || s.isButton && isTransparent(s.node)
	}
	hidesGood := slices.ContainsFunc(signs, func(s sign) bool { return s.claim == InStock && isHidden(s) })
	return slices.DeleteFunc(slices.Clone(signs), func(s sign) bool { return hidesGood && isHidden(s) })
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
func (p *Page) follows(button sign, price Price) bool {
	apart := func(other Price) int { return abs(button.at.offset - other.at.offset) }
	rival := slices.ContainsFunc(p.prices, func(other Price) bool {
		return !other.aside && !other.struck && other.Value() != price.Value() && apart(other) <= beside
	})
	return slices.ContainsFunc(p.prices, func(other Price) bool {
		return other.Value() == price.Value() && (apart(other) <= nearButton || !rival && apart(other) <= 3*nearTitle)
	})
}

// StockIn returns what the parts say, all of which count.
func (p *Page) StockIn(parts []*html.Node) Stock {
	var signs []sign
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
		if isDisabled(part) && !slices.ContainsFunc(found, func(s sign) bool { return s.claim > InStock }) {
			found = []sign{{claim: Disabled, text: prose.Start(markup.Text(part), maxLabel) + " (disabled)", node: part, isButton: true}}
		}
		signs = append(signs, found...)
	}
	return sumOf(signs)
}

// sumOf returns what the signs say together.
func sumOf(signs []sign) Stock {
	if slices.ContainsFunc(signs, func(s sign) bool { return (s.isButton || s.outranks) && s.claim == InStock }) {
		// A disabled button may be for another size of screen, or wait for a script.
		signs = slices.DeleteFunc(signs, func(s sign) bool { return s.claim == Disabled })
	}
	if slices.ContainsFunc(signs, func(s sign) bool { return s.outranks && s.claim == SoldOut }) {
		// Some shops keep the button in any case.
		signs = slices.DeleteFunc(signs, func(s sign) bool { return s.isButton && s.claim == InStock })
	}
	if slices.ContainsFunc(signs, func(s sign) bool { return s.claim == InStock }) {
		signs = slices.DeleteFunc(signs, func(s sign) bool { return s.claim == SoldOut && s.vague && partly.in(words(s.text)) })
	}
	stock := Stock{signs: signs}
	var quoted []string
	for _, s := range signs {
		stock.Claim = max(stock.Claim, s.claim)
		if quote := `"` + s.text + `"`; !slices.Contains(quoted, quote) && len(quoted) < 3 {
			quoted = append(quoted, quote)
		}
	}
	stock.Words = strings.Join(quoted, " and ")
	stock.Stated = slices.ContainsFunc(signs, func(s sign) bool {
		return s.claim == stock.Claim && !s.vague && (!s.isButton || s.claim != InStock) && s.claim != Disabled
	})
	// A plain "on backorder" outweighs a buy button, which is there to take the order.
	if (stock.Claim >= Disabled || stock.Claim == Later && !stock.Stated) && slices.ContainsFunc(signs, func(s sign) bool { return s.claim == InStock && (s.isButton || !s.vague) }) {
		stock.Claim = Both
	}
	return stock
}

// StockSelector returns a selector that reads as stock does, or "". It takes
// wide boxes, since one state's button or line is often missing in the other.
func (p *Page) StockSelector(stock Stock) string {
	var selectors []string
	var picked []*html.Node
	firstMatch := map[string]*html.Node{}
	for _, s := range stock.signs {
		if slices.ContainsFunc(picked, func(n *html.Node) bool { return holds(n, s.node) }) {
			continue
		}
		var boxes []*html.Node
		for n := s.node; n.Type == html.ElementNode && (n == s.node || shortText(n, maxStockBox) != ""); n = n.Parent {
			boxes = slices.Insert(boxes, 0, n)
			if _, holdsTitle := p.aboveTitle[n]; holdsTitle {
				break
			}
		}
		if slot := slotOf(s.node); slot != nil && len(shortText(boxes[0], maxStockBox/3)) == 0 {
			boxes = slices.Insert(boxes, 0, slot)
		}
		var matches []*html.Node
		selector := p.selector(boxes, func(nodes []*html.Node) bool {
			matches = nodes
			claim := p.StockIn(nodes).Claim
			return claim == stock.Claim || claim == s.claim
		})
		if selector != "" && !slices.Contains(selectors, selector) {
			selectors = slices.DeleteFunc(selectors, func(earlier string) bool { return holds(matches[0], firstMatch[earlier]) })
			selectors, picked, firstMatch[selector] = append(selectors, selector), append(picked, matches...), matches[0]
		}
	}
	if p.StockIn(picked).Claim != stock.Claim {
		return ""
	}
	return strings.Join(selectors, ", ")
}
