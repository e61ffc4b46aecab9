package shop

import (
	"context"
	"strings"

	"golang.org/x/net/html"

	"apollobar/internal/document"
	"apollobar/internal/document/number"
	"apollobar/internal/problem"
	"apollobar/internal/shop/offer"
)

// Find is a part of the page that can be watched where the structured data will not do.
type Find struct {
	// Shows is what the part says now.
	Shows string `json:"shows,omitempty"`
	// Select picks it.
	Select string `json:"select,omitempty"`
	// Decimal is the decimal mark, if its price could be read in two ways.
	Decimal string `json:"decimal,omitempty"`

	figure    number.Figure
	available bool
}

// FindPrice returns the price that a shopper sees, unless the structured data gives it.
func (p *Page) FindPrice() (Find, bool) {
	if price, err := p.Price(false); p.Variant != "" || err == nil && (price.Gone || !price.Contradicted && number.Agree(price.Figures)) {
		return Find{}, false
	}
	shown, ok := p.front().Price()
	if !ok {
		return Find{}, false
	}
	find := Find{Shows: document.Quote(shown.Text), Select: p.front().PriceSelector(shown), figure: shown.Figure}
	if shown.Unsettled && p.Decimal == "" {
		// The one mark is taken for that of thousands, which errs towards the higher price.
		if find.Decimal = ","; strings.Contains(shown.Text, ",") {
			find.Decimal = "."
		}
	}
	return find, find.Select != ""
}

// FindStock returns the buy button and the stock line, unless the structured data gives the stock.
func (p *Page) FindStock() (Find, bool) {
	if _, err := p.Stock(); err == nil || p.Variant != "" || problem.From(err).Class == classUnclear {
		return Find{}, false
	}
	shown := p.front().Signs()
	// A link to pre-order leads to a shop, and may well be for the next model.
	if shown.Stock == offer.Later && p.front().OnlyLinks(shown) {
		return Find{}, false
	}
	// A buy button alone is often there in any case, so it does not outweigh data that is in doubt.
	if shown.Stock == offer.Unknown || shown.Stock == offer.Unclear || shown.Stock == offer.InStock && !shown.Stated && p.hasMixedStock() {
		return Find{}, false
	}
	find := Find{Shows: shown.Words, Select: p.front().StockSelector(shown), available: shown.Stock == offer.InStock}
	return find, find.Select != ""
}

// Summary is what a page offers, for showing to a person.
type Summary struct {
	Name string `json:"name"`
	// Price is as it is written, with its currency, or "" if none was found.
	Price string  `json:"price,omitempty"`
	Value float64 `json:"value,omitempty"`
	// Currency is a code or a sign.
	Currency string `json:"currency,omitempty"`
	// InStock is nil if the page does not say.
	InStock  *bool     `json:"in_stock,omitempty"`
	Variants []Variant `json:"variants,omitempty"`
}

// Summarize returns what a watch that is added now would read, and false if the page has neither a price nor a stock.
func Summarize(ctx context.Context, root *html.Node, address string) (Summary, bool) {
	p := InPage(ctx, root, address)
	s := Summary{Name: p.Name(), Variants: p.Variants()}
	var figure number.Figure
	if find, ok := p.FindPrice(); ok {
		figure = find.figure
	} else if price, err := p.Price(false); err == nil {
		figure = price.Figures[0]
	}
	if len(figure.Readings) > 0 {
		s.Price, s.Value, s.Currency = figure.Text, figure.Value(), strings.ToUpper(figure.Currency)
	}
	if find, ok := p.FindStock(); ok {
		s.InStock = &find.available
	} else if stock, err := p.Stock(); err == nil && stock.Doubt == "" {
		s.InStock = &stock.Available
	}
	return s, s.Price != "" || s.InStock != nil
}
