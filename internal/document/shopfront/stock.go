package shopfront

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"apollobar/internal/document/markup"
	"apollobar/internal/document/prose"
)

const (
	// The most bytes in a button's label and a stock line, and the most words in one clause of it.
	maxLabel       = 80
	maxStockLine   = 200
	maxClauseWords = 9
	// maxStockBox is the most bytes of text in the box that a selector names.
	maxStockBox = 1500
)

// Claim is what a button or a line says of the stock.
type Claim int

// The claims.
const (
	Nothing  Claim = iota
	InStock        // in words, or by a buy button that can be pressed
	Later          // it can be ordered, or soon will be
	Disabled       // by a buy button that cannot be pressed, which may only be waiting for a size or a script
	SoldOut
	Both // in stock, and not
)

// Stock is what a page, or a part of it, says of the stock.
type Stock struct {
	Claim Claim
	// Words are those that say so, each in quotation marks.
	Words string
	// Stated says that the claim rests on more than a buy button or a bare "unavailable".
	Stated bool

	signs []sign
}

// sign is a button or a line that makes a claim.
type sign struct {
	claim    Claim
	text     string
	node     *html.Node
	isButton bool
	// vague says that the words may be about something else, such as one way of delivery.
	vague bool
	at    place
}

var clauseEnd = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[.,;!|()•·]| [-–—] `) })

// claimOf returns what a stock line says, and whether vaguely. Bad news anywhere in it outweighs good.
func claimOf(text string) (claim Claim, vague bool) {
	if len(text) > maxStockLine || strings.ContainsAny(text, "?{") {
		return Nothing, false
	}
	for i, clause := range clauseEnd().Split(text, -1) {
		// After other words, a bare "available" is said of those.
		if c, v := claimOfClause(words(clause)); c > claim && !(i > 0 && c == InStock && v) {
			claim, vague = c, v
		}
	}
	return claim, vague
}

func claimOfClause(clause string) (claim Claim, vague bool) {
	if strings.Count(clause, " ") > maxClauseWords+1 {
		return Nothing, false
	}
	rest, stocked := inStock.cut(clause)
	offered := false
	if !stocked {
		rest, offered = available.cut(clause)
	}
	affirmed, negated := negations.cut(rest)
	if (stocked || offered) && !negated && fillers.covers(rest) && !soldOut.in(clause) {
		return InStock, offered
	}
	if otherMatter.in(clause) {
		return Nothing, false
	}
	if rest, found := soldOut.cut(clause); found {
		return SoldOut, !fillers.covers(rest)
	}
	if rest, found := later.cut(rest); found {
		rest, _ = future.cut(rest)
		return Later, !fillers.covers(rest)
	}
	if rest, found := unavailable.cut(clause); found && fillers.covers(rest) {
		return SoldOut, strings.TrimSpace(rest) == ""
	}
	switch {
	case stocked && negated:
		return SoldOut, !fillers.covers(affirmed)
	case stocked && future.in(rest):
		return Later, false
	case offered && negated && fillers.covers(affirmed):
		return SoldOut, strings.TrimSpace(affirmed) == ""
	case offered && !negated && sellers.in(rest):
		return InStock, true
	}
	return Nothing, false
}

// signOf returns what a line says. Its claim is Nothing if it says nothing.
func signOf(l line) sign {
	s := sign{text: prose.Start(l.text, maxLabel), node: l.pieces[0].Parent}
	s.claim, s.vague = claimOf(l.text)
	if l.control == nil {
		for _, piece := range l.pieces {
			if claim, _ := claimOf(piece.Data); claim == s.claim {
				s.node = piece.Parent
			}
		}
		return s
	}
	s.node, s.isButton = l.control, true
	label := words(l.text)
	rest, buys := buy.cut(label)
	switch adds := addToCart.in(label) && !strings.Contains(l.text, "{"); {
	case notifyMe.in(label):
		s.claim, s.vague = SoldOut, true
	case s.claim > InStock:
		s.vague = false
	case !adds && !(buys && fillers.covers(rest)):
		s.isButton = false
	case markup.Within(l.control, isDisabled):
		s.claim, s.vague, s.text = Disabled, false, s.text+" (disabled)"
	default:
		s.claim, s.vague = InStock, !adds
	}
	return s
}

// isDisabled reports whether n is a control that cannot be pressed, or makes those in it so.
func isDisabled(n *html.Node) bool {
	if _, disabled := markup.LookupAttr(n, "disabled"); disabled || markup.Attr(n, "aria-disabled") == "true" {
		return true
	}
	return (n.DataAtom == atom.Input || isNamed(n, buttonNames) || isControl(n)) && slices.ContainsFunc(strings.Fields(markup.Attr(n, "class")), func(class string) bool {
		// "disabled:grey" is how it would look if it were.
		return !strings.Contains(class, ":") && disabledNames.in(identifierWords(class))
	})
}

// signsIn returns the signs among lines that are about the product, and not
// about one size or another product. Nothing at or above top counts against them.
func (p *Page) signsIn(lines []line, top *html.Node) []sign {
	var signs []sign
	shapes := map[string]int{}
	for i, l := range lines {
		if i+1 < len(lines) && l.control == nil && (strings.HasSuffix(l.text, ":") || negations.covers(words(lines[i+1].text)) && negations.in(words(lines[i+1].text))) {
			// A label, with its value in the next cell.
			l.text += " " + lines[i+1].text
		}
		if s := signOf(l); s.claim != Nothing && !p.isSpareBadge(s.node) {
			s.at.offset, s.vague = i, s.vague || s.claim > InStock && markup.Within(s.node, isScripted)
			signs = append(signs, s)
			shapes[p.shapeOf(s.node)+s.text]++
		}
	}
	return slices.DeleteFunc(signs, func(s sign) bool {
		return s.node != top && (shapes[p.shapeOf(s.node)+s.text] >= minList || p.isOnCard(s.node, top) || p.isOnChoice(s, top))
	})
}

// isSpareBadge reports whether n is among several badges beside the price. Themes put them all there, and a style sheet shows those that apply.
func (p *Page) isSpareBadge(n *html.Node) bool {
	isOther := func(c *html.Node) bool { return c != n && c.Parent == n.Parent && isNamed(c, iconNames) }
	return isNamed(n, iconNames) && p.isNamedNear(n, 1, priceNames) && markup.First(n.Parent, isOther) != nil
}

// isOnChoice reports whether s labels one of the sizes or colours to choose from.
func (p *Page) isOnChoice(s sign, top *html.Node) bool {
	if s.isButton && s.claim != SoldOut {
		return false
	}
	for n, level := s.node, 0; n != top && n != nil && level < 3; n, level = n.Parent, level+1 {
		if role := markup.Attr(n, "role"); role == "radio" || role == "option" || n.DataAtom == atom.Label && !isNamed(n, stockNames) ||
			p.isNamedNear(n, 0, choiceNames) || slices.Contains(strings.Fields(markup.Attr(n, "class")), "size") {
			return true
		}
	}
	return false
}

// findSigns returns the signs near the title, the nearest first.
func (p *Page) findSigns() []sign {
	signs := p.signsIn(p.lines, nil)
	for i, s := range signs {
		signs[i].at = p.placeOf(s.node, s.at.offset)
	}
	slices.SortStableFunc(signs, func(a, b sign) int { return a.at.compare(b.at) })
	return signs
}

func nearestButton(signs []sign) (sign, bool) {
	if i := slices.IndexFunc(signs, func(s sign) bool { return s.isButton }); i >= 0 {
		return signs[i], true
	}
	return sign{}, false
}

// Stock returns what the buy button and the stock line nearest to the title say.
func (p *Page) Stock() Stock {
	price, hasPrice := p.Price()
	signs := slices.DeleteFunc(slices.Clone(p.signs), func(s sign) bool {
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
		found := p.signsIn(lines, part)
		if isDisabled(part) && !slices.ContainsFunc(found, func(s sign) bool { return s.claim > InStock }) {
			found = []sign{{claim: Disabled, text: prose.Start(markup.Text(part), maxLabel) + " (disabled)", node: part, isButton: true}}
		}
		signs = append(signs, found...)
	}
	return sumOf(signs)
}

// sumOf returns what the signs say together.
func sumOf(signs []sign) Stock {
	if slices.ContainsFunc(signs, func(s sign) bool { return s.isButton && s.claim == InStock }) {
		// A second button may be for another size of screen.
		signs = slices.DeleteFunc(signs, func(s sign) bool { return s.claim == Disabled || s.claim == Later && s.vague })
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
		return s.claim == stock.Claim && !s.vague && !(s.isButton && s.claim == InStock) && s.claim != Disabled
	})
	if stock.Claim >= Disabled && slices.ContainsFunc(signs, func(s sign) bool { return s.claim == InStock && (s.isButton || !s.vague) }) {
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
