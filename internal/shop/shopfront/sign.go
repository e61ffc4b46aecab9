package shopfront

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"apollobar/internal/document/markup"
	"apollobar/internal/document/prose"
	"apollobar/internal/plain"
	"apollobar/internal/shop/offer"
)

// maxLabel is the most bytes on a button.
const maxLabel = 80

var bareCount = plain.Pattern(`^\d[\d.,]* ?[kK]?\+?$`)

// sign is a button or a line that tells of the stock.
type sign struct {
	stock    offer.Stock
	text     string
	node     *html.Node
	isButton bool
	// vague says that the words may be about something else, such as one way of delivery.
	vague bool
	// outranks says that the line is the shop's own report of the stock, which counts for more than the state of a button.
	outranks bool
	// inferred says that it is the markup that tells, and no word that is known.
	inferred bool
	at       place
}

// signOf returns what a line says. Its stock is Unknown if it says nothing.
func signOf(l line) sign {
	s := sign{text: prose.Start(l.text, maxLabel), node: l.pieces[0].Parent}
	s.stock, s.vague = stockOf(l.text)
	for _, piece := range l.pieces {
		// Only a button says just this, whatever it is made of.
		if rest, found := addToCart.cut(words(piece.Data)); l.control == nil && s.stock == offer.Unknown && found && strings.TrimSpace(rest) == "" {
			l.control, l.text, s.text = piece.Parent, piece.Data, prose.Start(piece.Data, maxLabel)
		}
	}
	if l.control == nil {
		// The class of a stock line speaks for it in any language.
		if s.stock == offer.Unknown && slices.Contains(strings.Fields(markup.Attr(s.node, "class")), "stock") && isNamed(s.node, disabledNames) {
			s.stock, s.vague = offer.SoldOut, true
		}
		// A plain link may stand in for the buy button too.
		if s.stock == offer.Unknown && s.node.Data == "a" && len(l.text) <= maxLabel && notifyMe.in(words(l.text)) && !priceNames.in(words(l.text)) {
			s.stock, s.vague = offer.SoldOut, true
			return s
		}
		for _, piece := range l.pieces {
			if claim, _ := stockOf(piece.Data); claim == s.stock {
				s.node = piece.Parent
			}
		}
		return s
	}
	s.node, s.isButton = l.control, true
	label := words(l.text)
	rest, buys := buy.cut(label)
	adds := addToCart.in(label) || add.covers(label) && add.in(label) && isNamed(l.control, cartNames)
	adds = adds && !strings.Contains(l.text, "{")
	switch known := adds || buys && fillers.covers(rest); {
	case notifyMe.in(label) && !priceNames.in(label):
		s.stock, s.vague = offer.SoldOut, true
	case s.stock > offer.InStock:
		s.vague = false
	case !known && !isForCart(l.control):
		s.isButton = false
	case markup.Within(l.control, isDisabled):
		s.stock, s.vague, s.inferred, s.text = offer.Disabled, false, !known, s.text+" (disabled)"
	case known || submits(l.control) && !negations.in(label) && !strings.Contains(l.text, "{"):
		s.stock, s.vague = offer.InStock, !adds
	default:
		// Some shops only change the words on it.
		s.isButton = false
	}
	return s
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
		if i > 0 && l.control == nil && slices.Contains(sold, words(l.text)) && bareCount().MatchString(lines[i-1].text) {
			continue // how many have been sold
		}
		if s := signOf(l); s.stock != offer.Unknown && !p.isSpareBadge(s.node) {
			s.at, s.vague = p.placeOf(s.node, i), s.vague || s.stock > offer.InStock && markup.Within(s.node, isScripted)
			s.outranks = !s.vague && !s.isButton &&
				(s.stock == offer.InStock && p.isNamedNear(s.node, 1, stockNames) && !markup.Within(s.node, isScripted) || s.stock == offer.SoldOut && strings.Contains(s.text, ":"))
			signs = append(signs, s)
			shapes[p.shapeOf(s.node)+s.text]++
		}
	}
	return slices.DeleteFunc(signs, func(s sign) bool {
		return s.node != top && (shapes[p.shapeOf(s.node)+s.text] >= minList || p.isOnCard(s.node, top) || p.isOnChoice(s, top) || s.isButton && p.sellsAnother(s.node, top))
	})
}

// sellsAnother reports whether a button is in a small box, below top, with a picture and a price that is not the product's.
func (p *Page) sellsAnother(button, top *html.Node) bool {
	own, ok := p.Price()
	for box := button.Parent; ok && box != top && box != nil && !p.holdsTitle(box) && shortText(box, maxCard) != ""; box = box.Parent {
		inBox := slices.DeleteFunc(slices.Clone(p.prices), func(price Amount) bool { return price.aside || !markup.Holds(box, price.node) })
		if slices.ContainsFunc(inBox, func(price Amount) bool { return price.Value() == own.Value() }) {
			break
		}
		if len(inBox) > 0 && markup.First(box, isPicture) != nil {
			return true
		}
	}
	return false
}

// isSpareBadge reports whether n is among several badges beside the price. Themes put them all there, and a style sheet shows those that apply.
func (p *Page) isSpareBadge(n *html.Node) bool {
	isOther := func(c *html.Node) bool { return c != n && c.Parent == n.Parent && isNamed(c, iconNames) }
	return isNamed(n, iconNames) && p.isNamedNear(n, 1, priceNames) && markup.First(n.Parent, isOther) != nil
}

// isOnChoice reports whether s labels one of the sizes or colours to choose from.
func (p *Page) isOnChoice(s sign, top *html.Node) bool {
	if s.isButton && s.stock != offer.SoldOut {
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

func nearestButton(signs []sign) (sign, bool) {
	if i := slices.IndexFunc(signs, func(s sign) bool { return s.isButton }); i >= 0 {
		return signs[i], true
	}
	return sign{}, false
}
