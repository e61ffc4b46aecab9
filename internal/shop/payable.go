package shop

import (
	"slices"

	"golang.org/x/net/html"

	"apollobar/internal/document/markup"
	"apollobar/internal/document/number"
	"apollobar/internal/shop/offer"
	"apollobar/internal/shop/shopfront"
)

// StockAt says whether the product can be ordered at a price that was read from the page or its parts. Why is "" unless there is
// something to add, such as a wait. It is costly, and so only for a price that would be news.
func (p *Page) StockAt(price float64) Availability {
	page, picked := p, p.partWith(price)
	if picked != nil {
		page = read(p.root, p.address.String(), nil, nil)
		page.Variant, page.Decimal, page.Sheets, page.front = p.Variant, p.Decimal, p.Sheets, p.front
	}
	data, disputed := page.dataAt(price)
	shown := p.front().Signs()
	owner := shopfront.Own
	if picked != nil {
		owner = p.front().OwnerOf(picked)
	}
	if owner != shopfront.Own {
		// A card's own button does not help if the selector has slid to it from a product that is gone.
		if around := p.front().SignsAround(picked); around.Stock != offer.Unknown && (owner == shopfront.Beside || shown.Stock != offer.SoldOut) {
			shown = around
		}
	} else if data.IsInStock() && (page.showsAnother() || page.isShownVariant()) {
		shown = shopfront.Signs{}
	}

	stock := Availability{Available: true, Sheets: p.sheetsUnder(shown)}
	switch says := "the page says " + shown.Words; {
	case data.Stock() == offer.SoldOut && !disputed && (shown.Stock != offer.InStock || !shown.Stated):
		return Availability{Says: data.Says()}
	case shown.Stock == offer.SoldOut && !shown.Inferred:
		return Availability{Says: offer.SoldOut.String(), Why: says}
	case data.Stock() == offer.SoldOut && (!disputed || shown.Stock != offer.InStock):
		stock.Doubt = dataDoubt
	case p.doubtFrom(shown) != "":
		stock.Why, stock.Doubt = says, p.doubtFrom(shown)
	case shown.Stock == offer.Disabled && data.Stock() == offer.Unknown && !p.front().AwaitsChoice():
		stock.Why, stock.Doubt = says, buttonDoubt
	case owner == shopfront.Suggested:
		stock.Doubt = "the price is that of another product, which the page suggests"
	case data.Stock() == offer.Later:
		stock.Why = "it is " + data.Says()
	case shown.Stock == offer.Later:
		stock.Why = says
	}
	return stock
}

// partWith returns the part that shows price, or else the first, or nil if the whole page is read.
func (p *Page) partWith(price float64) *html.Node {
	if p.parts == nil {
		return nil
	}
	return p.parts[max(0, slices.IndexFunc(p.parts, func(part *html.Node) bool {
		figures, _ := number.Read(markup.Figures(part), p.Decimal) // it has been read without an error
		return slices.ContainsFunc(figures, func(f number.Figure) bool { return slices.Contains(f.Readings, price) })
	}))]
}

// isShownVariant reports whether Variant names one whose stock is read from its option or button.
func (p *Page) isShownVariant() bool {
	if p.Variant == "" {
		return false
	}
	products, _ := p.onlyVariant()
	return slices.ContainsFunc(products, func(product offer.Product) bool { return product.Format == offer.Shown })
}

// dataAt returns the offer that tells the stock at a price. If the formats differ it is the worst, and disputed.
func (p *Page) dataAt(price float64) (worst offer.Offer, disputed bool) {
	products, _ := p.candidates("offer", "", func(offer.Offer) bool { return true }) // data that cannot be used says nothing
	costs := func(o offer.Offer) bool {
		return slices.ContainsFunc(p.figureOf(o).Readings, func(value float64) bool { return isNear(value, price) })
	}
	products = withoutEchoes(products, func(o offer.Offer) string { return o.Stock().String() })
	// Where it is not known which product is the page's, the price tells.
	pricedIn := map[string]bool{}
	for _, product := range products {
		pricedIn[product.Format] = pricedIn[product.Format] || product.Name != "" && slices.ContainsFunc(product.Offers, costs)
	}
	orderable := false
	for _, product := range products {
		told := best(product.Offers)
		if priced := product.Where(costs).Offers; len(priced) > 0 {
			// The stock may be in an offer of its own.
			if told = best(priced); told.Stock() == offer.Unknown {
				told = best(product.Where(func(o offer.Offer) bool { return o.Price == "" }).Offers)
			}
		} else if product.Name != "" && pricedIn[product.Format] {
			continue
		}
		if orderable = orderable || told.Stock() == offer.InStock || told.Stock() == offer.Later; told.Stock() > worst.Stock() {
			worst = told
		}
	}
	return worst, orderable && worst.Stock() == offer.SoldOut
}

// best returns the offer with the best news of the stock, or none if no offer has any.
func best(offers []offer.Offer) (best offer.Offer) {
	for _, o := range offers {
		if o.Stock() != offer.Unknown && (best.Stock() == offer.Unknown || o.Stock() < best.Stock()) {
			best = o
		}
	}
	return best
}

// Buttons reports whether the page shows a way to buy, and counts all that can be pressed on it, in whatever words.
func (p *Page) Buttons() (buyable bool, count int) {
	for n := range p.root.Descendants() {
		if n.Data != "button" && (n.Data != "input" || markup.Attr(n, "type") != "submit") {
			continue
		}
		if _, disabled := markup.LookupAttr(n, "disabled"); !disabled && !markup.Within(n, markup.Surrounding) && !markup.Within(n, markup.Hidden) {
			count++
		}
	}
	stock := p.front().Signs().Stock
	return stock == offer.InStock || stock == offer.Later, count
}
