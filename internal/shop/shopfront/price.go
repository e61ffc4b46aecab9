package shopfront

import (
	"math"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html"

	"apollobar/internal/document/markup"
	"apollobar/internal/document/number"
)

const (
	// maxPriceText is the most bytes in a price with its label, and maxPriceBox in the box around several.
	maxPriceText = 100
	maxPriceBox  = 300
	// maxPriceWords is the most words on a price's line. More make it a sentence.
	maxPriceWords = 6
	// A price is within nearTitle lines of the title, or else within nearButton of the buy button.
	nearTitle  = 30
	nearButton = 15
	// beside is how many lines apart two prices may be that are shown together.
	beside = 3
)

// Amount is a sum of money that the page shows: the price, or any other.
type Amount struct {
	number.Figure
	// Evident says that the markup calls it a price, or that it has its line to itself but for a word.
	Evident bool

	node   *html.Node
	at     place
	struck bool
	// listed says that it is one of many, as those of variants and of other products are.
	listed bool
	// aside says that its words or names make it something other than the product's price.
	aside bool
	// captioned says that its line has words, none of which calls it a price.
	captioned bool
}

// findPrices returns the amounts near the title that are not on another product's card, the nearest first.
func (p *Page) findPrices() []Amount {
	var prices []Amount
	shapes := map[string]int{}
	for i, l := range p.lines {
		for _, piece := range l.pieces {
			if len(prices) > 0 && markup.Holds(prices[len(prices)-1].node, piece) || piece.Type != html.TextNode || !strings.ContainsFunc(piece.Data, unicode.IsDigit) {
				continue
			}
			for _, price := range p.pricesAround(piece) {
				price.at = p.placeOf(piece, i)
				price.aside = price.aside || countWords(l.text) > maxPriceWords && !isNamed(price.node, priceNames) ||
					l.control != nil && !addToCart.in(words(l.text))
				price.Evident = p.isNamedNear(price.node, 2, priceNames) || countWords(l.text) <= 1
				price.captioned = countWords(strings.Replace(l.text, price.Text, "", 1)) > 0 && !priceNames.in(words(l.text))
				prices = append(prices, price)
				if price.Role != number.Former && price.Role != number.Extra {
					shapes[p.shapeOf(price.node)]++
				}
			}
		}
	}
	for i := range prices {
		prices[i].listed = shapes[p.shapeOf(prices[i].node)] >= minList && !isNamedByID(prices[i].node)
	}
	prices = slices.DeleteFunc(prices, func(price Amount) bool { return p.isOnCard(price.node, nil) })
	p.markUntaxed(prices)
	slices.SortStableFunc(prices, func(a, b Amount) int { return a.at.compare(b.at) })
	return prices
}

// taxRates are the common rates of VAT, in percent. A quarter and a tenth are left out, since so many sales have them.
var taxRates = []float64{7, 7.7, 8.1, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25.5, 27}

// markUntaxed finds a price before tax by the one beside it, which is the same to the cent with tax added.
func (p *Page) markUntaxed(prices []Amount) {
	isPlain := func(a Amount) bool { return a.Role == number.Plain && !a.aside && !a.struck && !a.listed }
	for i, net := range prices {
		for _, gross := range prices[max(0, i-2):min(len(prices), i+3)] {
			isRate := func(rate float64) bool {
				// A sixth off is also a common sale, whose new price has no label.
				return math.Abs(net.Value()*(1+rate/100)-gross.Value()) < 0.0111 && (net.captioned || gross.captioned && rate != 20)
			}
			if isPlain(net) && isPlain(gross) && net.Value() >= 5 && abs(net.at.offset-gross.at.offset) <= beside && slices.ContainsFunc(taxRates, isRate) &&
				!p.isNamedUsual(gross) && !p.isNamedNear(net.node, 1, currentNames) && !currentNames.in(words(p.lines[p.titleLine+net.at.offset].text)) {
				prices[i].Role = number.Untaxed
			}
		}
	}
}

// isNamedByID reports whether n has an id that no template could have counted out.
func isNamedByID(n *html.Node) bool {
	id := markup.Attr(n, "id")
	return id != "" && !strings.ContainsFunc(id, unicode.IsDigit)
}

func countWords(text string) int {
	return len(slices.DeleteFunc(strings.Fields(words(text)), func(word string) bool { return len(word) < 2 || strings.ContainsFunc(word, unicode.IsDigit) }))
}

// pricesAround returns the amounts of money that the digits in piece are part of.
func (p *Page) pricesAround(piece *html.Node) []Amount {
	var found []Amount
	n := piece.Parent
	struck := false
	// The currency, the cents and the label may each be in an element further out.
	for level := 0; level < 5 && n != nil && n != p.title; level, n = level+1, n.Parent {
		text := shortText(n, maxPriceText)
		if text == "" || p.holdsTitle(n) && level > 0 {
			break
		}
		if len(found) == 0 && !number.HasCurrency(text) && !isNamed(n, priceNames) {
			continue
		}
		if struck = struck || len(found) == 0 && markup.Within(n, markup.Struck); !struck {
			text = markup.Figures(n)
		}
		figures := p.amountsIn(n, text)
		switch {
		case len(found) == 0:
			for _, f := range figures {
				found = append(found, Amount{Figure: f, node: n, struck: struck})
			}
			if len(found) > 0 && level > 0 && !slices.ContainsFunc(figures, func(f number.Figure) bool { return sharesDigits(f, piece) }) {
				return nil
			}
		case len(found) == 1 && len(figures) == 1 && isCompletion(figures[0], found[0].Figure):
			found[0].Figure, found[0].node = figures[0], n
		}
		for i := range found {
			same := slices.IndexFunc(figures, func(f number.Figure) bool { return f.Value() == found[i].Value() })
			if same >= 0 && found[i].Role == number.Plain {
				found[i].Role = figures[same].Role
			}
			found[i].aside = found[i].aside || len(figures) == 1 && !strings.Contains(text, "\n") && otherPriceWords.in(words(text))
		}
	}
	for i, price := range found {
		found[i].aside = price.aside || p.isAside(price)
	}
	return found
}

// isAside reports whether the words and names around an amount make it a charge, a saving, or the price of something else.
func (p *Page) isAside(price Amount) bool {
	text := shortText(price.node, maxPriceText)
	return price.Value() <= 0 || price.Role == number.Extra || price.Role == number.Instalment ||
		strings.HasPrefix(text, "+") || price.Role == number.Rate && strings.HasPrefix(text, "(") ||
		markup.Within(price.node, p.leadsAway) || p.isNamedNear(price.node, 2, otherPriceNames)
}

// amountsIn returns the sums of money in text, which is n's. An element named as a price needs no currency.
func (p *Page) amountsIn(n *html.Node, text string) []number.Figure {
	figures, _ := number.All(text, "") // It is too short for an error.
	bare := len(figures) == 1 && countWords(text) == 0 && isNamed(n, priceNames)
	return slices.DeleteFunc(figures, func(f number.Figure) bool { return len(f.Readings) == 0 || f.Percent || f.Currency == "" && !bare })
}

func sharesDigits(f number.Figure, piece *html.Node) bool {
	digits := func(text string) string {
		return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsDigit(r) }), "")
	}
	return strings.HasPrefix(digits(f.Text), digits(piece.Data))
}

// isCompletion reports whether whole is part with its cents or its currency.
func isCompletion(whole, part number.Figure) bool {
	cents := whole.Value() - part.Value()
	return 0 < cents && cents < 1 || cents == 0 && part.Currency == ""
}

// Price returns the product's price, if the page shows one.
func (p *Page) Price() (Amount, bool) {
	button, hasButton := nearestButton(p.signs)
	candidates := slices.DeleteFunc(slices.Clone(p.prices), func(price Amount) bool {
		nearby := price.at.distance() <= nearTitle || hasButton && abs(price.at.offset-button.at.offset) <= nearButton
		return !nearby || price.listed || price.aside || price.struck || price.Role == number.Former
	})
	if len(candidates) == 0 || p.isUnpricedBefore(candidates[0]) {
		return Amount{}, false
	}
	best := candidates[0]
	for _, other := range candidates[1:] {
		if abs(other.at.offset-best.at.offset) <= beside && p.replaces(other, best) {
			best = other
		}
	}
	return best, true
}

// IsUnpriced reports whether text stands in for a price, as "price on request" does.
func IsUnpriced(text string) bool { return unpriced.in(words(text)) }

// isUnpricedBefore reports whether the page says, between the title and price, that the product has none. Price is then another thing's.
func (p *Page) isUnpricedBefore(price Amount) bool {
	return slices.ContainsFunc(p.lines[p.titleLine:p.titleLine+max(0, price.at.offset)], func(l line) bool {
		text := words(l.text)
		return IsUnpriced(l.text) || free.in(text) && free.covers(text) && isNamed(l.pieces[0].Parent, priceNames)
	})
}

// replaces reports whether a shopper who sees both prices expects to pay the second, and not the first.
func (p *Page) replaces(second, first Amount) bool {
	isUsual := func(price Amount) bool { return price.Role == number.Regular || p.isNamedUsual(price) }
	if second.Role != number.Plain || isUsual(second) {
		return false
	}
	alike := second.Value() > first.Value()/10
	reduced := second.Value() < first.Value() && alike
	// An instalment or a charge, in words that are not known.
	slight := first.captioned && !second.captioned &&
		(first.Value() < second.Value()/10 && second.at.offset < 0 || first.Value() < second.Value()/3 && isNamed(second.node, priceNames) && !isNamed(first.node, priceNames))
	return first.Currency == "" && second.Currency != "" || first.Role == number.Rate || first.Role == number.Untaxed || isUsual(first) && alike || slight ||
		reduced && p.isNamedNear(second.node, 1, currentNames) && !p.isNamedNear(first.node, 1, currentNames)
}

// isNamedUsual reports whether the markup calls price an old or usual one, and does not just say that it has such a one beside it.
func (p *Page) isNamedUsual(price Amount) bool {
	return p.isNamedNear(price.node, 1, usualNames) && !isNamed(price.node, comparedNames)
}

// Amounts returns each amount of this value near the title, whatever it is for, the nearest first.
func (p *Page) Amounts(value float64) []Amount {
	return slices.DeleteFunc(slices.Clone(p.prices), func(a Amount) bool { return !slices.Contains(a.Readings, value) })
}

// Shows reports whether value is among the product's prices on the page, and whether the nearest such is an old one.
func (p *Page) Shows(value float64) (shown, old bool) {
	for _, price := range p.Amounts(value) {
		if !price.listed && !price.aside && price.Role != number.Untaxed {
			return true, price.struck || price.Role == number.Former || p.isNamedUsual(price)
		}
	}
	return false, false
}

// Was returns the higher price that is crossed out, or marked as old, beside price, or "".
func (p *Page) Was(price Amount) string {
	for _, other := range p.prices {
		if (other.struck || other.Role == number.Former) && abs(other.at.offset-price.at.offset) <= beside && other.Value() > price.Value() {
			return other.Text
		}
	}
	return ""
}

// PriceSelector returns a selector that reads as price, or "". It takes the
// widest box named as a price, which should also hold the next one when a sale starts.
func (p *Page) PriceSelector(price Amount) string {
	reads := func(nodes []*html.Node) bool {
		figures, _ := number.Read(markup.Figures(nodes...), "")
		return len(figures) > 0 && !slices.ContainsFunc(figures, func(f number.Figure) bool { return !slices.Equal(f.Readings, price.Readings) })
	}
	var named, others []*html.Node
	for n := price.node; !p.holdsTitle(n) && (n == price.node || shortText(n, maxPriceBox) != ""); n = n.Parent {
		if isNamed(n, priceNames) {
			named = slices.Insert(named, 0, n)
		} else {
			others = append(others, n)
		}
	}
	if len(named) == 0 && len(others) > 1 {
		// The parent is where a reduced price would go.
		others[0], others[1] = others[1], others[0]
	}
	return p.selector(append(named, others...), reads)
}

func abs(n int) int { return max(n, -n) }
