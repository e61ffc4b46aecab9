package shop

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"apollobar/internal/document"
	"apollobar/internal/document/number"
	"apollobar/internal/document/prose"
	"apollobar/internal/problem"
	"apollobar/internal/shop/offer"
	"apollobar/internal/shop/shopfront"
)

// PriceCure is the cure for a price that the structured data does not settle.
const PriceCure = "add {select} to pick the price that the page shows"

// Price is the lowest at which the product can be ordered.
type Price struct {
	// Name is the variant's, or else the product's.
	Name string
	// Figures holds the price, and after it any other that the page gives for the same thing.
	Figures []number.Figure
	// Contradicted says that the first figure is the one shown, and that the data gives another.
	Contradicted bool
	// Was is the old price that the page shows beside it, if there is one.
	Was string
	// Gone says that the data has it out of stock. Whether it can be paid otherwise is for StockAt to say.
	Gone bool
}

// Price returns the price in the structured data. A price of 0 stands for none, unless free is set.
func (p *Page) Price(free bool) (Price, error) {
	products, err := p.candidates("price", PriceCure, func(o offer.Offer) bool { return o.Price != "" })
	if err != nil {
		return Price{}, err
	}
	products = withoutEchoes(products, func(o offer.Offer) string { return fmt.Sprint(p.figureOf(o).Readings) })
	var price Price
	for i, product := range products {
		offers := product.Where(func(o offer.Offer) bool { return o.Stock() != offer.SoldOut }).Offers
		if len(offers) == 0 {
			offers, price.Gone = product.Offers, true
		}
		lowest := p.lowest(offers, free)
		if len(lowest) == 0 {
			return Price{}, problem.Errorf(ClassPlaceholder, "the price is %s, which shops show when they have none; to wait for a real 0, use {below: 0.01}", document.Quote(offers[0].Price))
		}
		for _, o := range lowest {
			price.Figures = append(price.Figures, p.figureOf(o))
		}
		if i == 0 {
			price.Name = p.nameOf(lowest[0], product)
		}
	}
	settle(price.Figures)
	// What stands on a size's own option is not the price of the size that is open.
	if first := products[0]; first.Format != offer.Shown || !slices.ContainsFunc(slices.Concat(p.front().Choices()...), func(c shopfront.Choice) bool { return c.Price == first.Offers[0].Price }) {
		p.holdToShown(&price)
	}
	return price, nil
}

// holdToShown compares the data's price with the one that a shopper sees.
func (p *Page) holdToShown(price *Price) {
	shown, ok := p.front().Price()
	if !ok || slices.ContainsFunc(price.Figures, func(f number.Figure) bool { return len(f.Readings) == 0 }) {
		return
	}
	both := append([]number.Figure{shown.Figure}, price.Figures...)
	settle(both)
	isShown := func(f number.Figure) bool {
		return slices.ContainsFunc(f.Readings, func(v float64) bool { return isNear(both[0].Value(), v) })
	}
	if slices.ContainsFunc(price.Figures, isShown) {
		// Where formats differ, the one that the shopper sees is right.
		price.Figures, price.Was = slices.DeleteFunc(price.Figures, func(f number.Figure) bool { return !isShown(f) }), p.front().Was(shown)
	} else if disowned := p.disowns(price.Figures[0], both[0].Value()); disowned && p.Variant != "" && p.hasOnePrice() {
		// No selector can be saved for a variant.
		price.Figures, price.Was = both[:1], p.front().Was(shown)
	} else if disowned || !p.mayBeRight(price.Figures[0].Value(), shown, both[0].Value()) {
		price.Figures, price.Was, price.Contradicted = both, p.front().Was(shown), true
	}
}

// disowns reports whether the page shows the data's number as an old price, one before tax, or one in another currency.
func (p *Page) disowns(data number.Figure, shown float64) bool {
	price := data.Value()
	_, old := p.front().Shows(price)
	isOther := func(f shopfront.Amount) bool {
		return f.Role == number.Untaxed && price < shown && shown <= maxTax*price || isCode(f.Currency) && isCode(data.Currency) && f.Currency != data.Currency
	}
	return old && shown < price || slices.ContainsFunc(p.front().Amounts(price), isOther)
}

// hasOnePrice reports whether the data has no two offers that differ in price.
func (p *Page) hasOnePrice() bool {
	var figures []number.Figure
	for _, o := range offer.All(p.products) {
		for _, text := range []string{o.Price, o.Highest} {
			if o.Price = text; text != "" {
				figures = append(figures, p.figureOf(o))
			}
		}
	}
	return number.Agree(figures)
}

// mayBeRight reports whether the data may be right about its price, though the page puts another first.
func (p *Page) mayBeRight(price float64, first shopfront.Amount, shown float64) bool {
	seen, _ := p.front().Shows(price)
	// An amount in a sentence, or a very small one, is more often something else than a price that the data has missed.
	seen = seen || !first.Evident || shown < price && (first.Role == number.Rate || shown < price/maxCut)
	// The page shows one variant, which need not be the cheapest, nor the one that Variant names. It is the one that the address asks for.
	anyVariant := shown < price || !p.isAtUnlisted()
	for _, o := range offer.All(p.products) {
		low, high := p.figureOf(o), p.figureOf(offer.Offer{Price: o.Highest})
		if len(low.Readings) == 0 {
			continue
		}
		if o.Untaxed && low.Value() == price && price < shown && shown <= maxTax*price {
			return false
		}
		seen = seen || anyVariant && (isNear(low.Value(), shown) || len(high.Readings) > 0 && low.Value() <= shown && shown <= high.Value())
	}
	return seen
}

// isCode reports whether a currency is written as in ISO 4217.
func isCode(currency string) bool {
	return len(currency) == 3 && strings.Trim(currency, "abcdefghijklmnopqrstuvwxyz") == ""
}

// The most that tax multiplies a price by, and that a sale divides it by.
const (
	maxTax = 1.3
	maxCut = 4
)

// isNear allows for data with more decimals than are shown.
func isNear(a, b float64) bool { return math.Abs(a-b) < 0.0101 }

// settle gives a figure that may be read in two ways the reading that is like the other prices of the same thing.
func settle(figures []number.Figure) {
	sure := slices.IndexFunc(figures, func(f number.Figure) bool { return len(f.Readings) == 1 && f.Readings[0] > 0 })
	for i, f := range figures {
		if !f.Unsettled || sure < 0 {
			continue
		}
		for _, value := range f.Readings {
			if ratio := value / figures[sure].Value(); 0.1 < ratio && ratio < 10 {
				figures[i].Readings, figures[i].Unsettled = []float64{value}, false
			}
		}
	}
}

// lowest returns the lowest offer in each currency, with any whose price is in doubt and so may be lower.
func (p *Page) lowest(offers []offer.Offer, free bool) []offer.Offer {
	var lowest, doubtful []offer.Offer
	for _, o := range offers {
		readings := p.figureOf(o).Readings
		i := slices.IndexFunc(lowest, func(l offer.Offer) bool { return strings.EqualFold(l.Currency, o.Currency) })
		switch {
		case len(readings) != 1:
			doubtful = append(doubtful, o)
		case readings[0] < 0 || readings[0] == 0 && !free:
		case i < 0:
			lowest = append(lowest, o)
		case readings[0] < p.figureOf(lowest[i]).Value():
			lowest[i] = o
		}
	}
	return append(lowest, doubtful...)
}

// figureOf reads an offer's price. The schema wants a plain decimal, but shops also write it as they show it.
func (p *Page) figureOf(o offer.Offer) number.Figure {
	f := number.Figure{Text: priceText(o), Currency: strings.ToLower(o.Currency)}
	if value, err := strconv.ParseFloat(o.Price, 64); err == nil && o.Exact && json.Valid([]byte(o.Price)) {
		f.Readings = []float64{value}
		return f
	}
	text := o.Price
	if !strings.ContainsAny(text, ".\n") {
		// The currency can tell what a comma is. A point may always be the schema's own.
		text = f.Text
	}
	// A price is too short for an error.
	figures, _ := number.Read(text, p.Decimal)
	for _, read := range figures {
		f.Currency = cmp.Or(f.Currency, read.Currency)
		f.Readings, f.Unsettled = append(f.Readings, read.Readings...), read.Unsettled && len(figures) == 1
	}
	return f
}

func priceText(o offer.Offer) string {
	if o.Price == "" {
		return ""
	}
	// As a number in JSON, 94.90 has lost its zero.
	if _, cents, _ := strings.Cut(o.Price, "."); len(cents) == 1 && o.Currency != "" {
		o.Price += "0"
	}
	return prose.Start(o.Price+" "+strings.ToUpper(o.Currency), 40)
}

// IsUnpriced reports whether text stands in for a price, as "price on request" does.
func IsUnpriced(text string) bool { return shopfront.IsUnpriced(text) }

// Was returns the old price that the page shows beside a price of this value, or "".
func (p *Page) Was(value float64) string {
	if shown, ok := p.front().Price(); ok && slices.Contains(shown.Readings, value) {
		return p.front().Was(shown)
	}
	return ""
}
