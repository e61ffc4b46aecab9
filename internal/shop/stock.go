package shop

import (
	"fmt"
	"slices"
	"strings"

	"apollobar/internal/document"
	"apollobar/internal/document/prose"
	"apollobar/internal/problem"
	"apollobar/internal/shop/offer"
	"apollobar/internal/shop/shopfront"
)

const stockCure = "add {select} to pick the buy button or the stock line, or watch the words with {contains} or {lacks}"

// Availability is the product's stock, with what a message says of it.
type Availability struct {
	// Name is the variant's, if one is picked, or else the product's.
	Name      string
	Available bool
	// Says is the data's word for it, or the page's.
	Says string
	// Why is a sentence on where that comes from.
	Why string
	// Offers has a line, with its price, for each offer that is in stock.
	Offers []string

	// overruled is the page's bad news, where the data has the product in stock.
	overruled offer.Stock
}

// Stock returns the stock in the structured data. Parts of a page that have none are read by their words and buttons.
func (p *Page) Stock() (Availability, error) {
	products, err := p.candidates("availability", stockCure, func(o offer.Offer) bool { return o.Availability != "" })
	switch noData := err != nil && problem.From(err).Class == ClassNoData; {
	case noData && p.parts != nil && p.Variant == "":
		return p.stockShown()
	case noData && p.signs().Stock == offer.Unclear:
		return Availability{}, problem.New(classUnclear, "the page says both: %s", p.signs().Words).WithCure(stockCure)
	case err != nil:
		return Availability{}, err
	}
	products = withoutEchoes(products, func(o offer.Offer) string { return fmt.Sprint(o.IsInStock()) })

	first := products[0]
	stock := Availability{Name: p.Name(), Says: availabilities(first.Offers), Why: "the shop's data has no offer in stock"}
	if len(first.Offers) == 1 {
		stock.Name = p.nameOf(first.Offers[0], first)
	}
	for _, o := range first.Where(offer.Offer.IsInStock).Offers {
		stock.Available, stock.Why = true, "the shop's data has an offer in stock"
		stock.Offers = append(stock.Offers, strings.TrimSpace(p.nameOf(o, first)+" "+priceText(o)))
	}
	for _, product := range products {
		available := slices.ContainsFunc(product.Offers, offer.Offer.IsInStock)
		if i := slices.IndexFunc(product.Offers, func(o offer.Offer) bool { return o.Stock() == offer.Unknown }); i >= 0 && !available {
			return Availability{}, problem.New(ClassNoData, "the availability %s in %s is not one that schema.org defines", document.Quote(product.Offers[i].Availability), product.Format).WithCure(stockCure)
		}
		if available != stock.Available {
			return Availability{}, problem.New(ClassConflict, "the structured data disagrees: %s says %s, and %s says %s", describe(first), stock.Says, describe(product), availabilities(product.Offers)).WithCure(stockCure)
		}
	}
	return p.holdStockToShown(stock, first.Format)
}

// holdStockToShown compares the data's stock with what a shopper sees.
func (p *Page) holdStockToShown(stock Availability, format string) (Availability, error) {
	// The page speaks of the variant that it has open, which need not be the one that the data has in stock.
	if p.hasMixedStock() && (p.Variant != "" || !p.addressPicks()) {
		return stock, nil
	}
	switch shown := p.signs(); {
	case stock.Available && (shown.Stock == offer.SoldOut || shown.Stock == offer.Later && shown.Stated):
		why := fmt.Sprintf("the page says %s, though its %s says %s", shown.Words, format, stock.Says)
		return Availability{Name: stock.Name, Says: shown.Words, Why: why, overruled: shown.Stock}, nil
	case shown.Stated && (stock.Available && shown.Stock == offer.Unclear || !stock.Available && shown.Stock == offer.InStock):
		return Availability{}, problem.New(classUnclear, "the page says %s, and its %s says %s", shown.Words, format, stock.Says).WithCure(stockCure)
	case stock.Available && shown.Stock != offer.InStock && p.hasMixedStock() && p.isAtUnlisted():
		return Availability{}, problem.Errorf(classUnclear, "the address asks for a variant that the page's %s does not list; name it with {variant}", format)
	}
	return stock, nil
}

func (p *Page) signs() shopfront.Signs {
	if p.parts != nil {
		return p.front().SignsIn(p.parts)
	}
	return p.front().Signs()
}

func (p *Page) stockShown() (Availability, error) {
	shown := p.signs()
	switch shown.Stock {
	case offer.Unknown:
		return Availability{}, problem.Errorf(classUnclear, "the selected part says neither that the product is in stock nor that it is not; "+
			"make {select} pick the buy button or the stock line, or watch the words with {contains} or {lacks}")
	case offer.Unclear:
		return Availability{}, problem.Errorf(classUnclear, "the selected part says both: %s; make {select} narrower, or leave one out with {ignore}", shown.Words)
	}
	price, _ := p.front().Price()
	offers := []string{strings.TrimSpace(p.Name() + " " + price.Text)}
	return Availability{Name: p.Name(), Available: shown.Stock == offer.InStock, Says: shown.Words, Why: "the page says " + shown.Words, Offers: offers}, nil
}

func (p *Page) hasMixedStock() bool {
	offers := offer.All(p.products)
	return slices.ContainsFunc(offers, offer.Offer.IsInStock) && slices.ContainsFunc(offers, func(o offer.Offer) bool { return o.Stock() > offer.InStock })
}

// addressPicks reports whether the address asks for one variant.
func (p *Page) addressPicks() bool { return offer.NamesVariant(p.address.Query()) || p.narrowed }

// isAtUnlisted reports whether the address asks for a variant that cannot be told from the others in the data.
func (p *Page) isAtUnlisted() bool {
	return p.Variant == "" && offer.NamesVariant(p.address.Query()) && !p.narrowed
}

// availabilities lists those of the offers, with a count where they differ.
func availabilities(offers []offer.Offer) string {
	var kinds []string
	counts := map[string]int{}
	for _, o := range offers {
		if counts[o.Availability]++; counts[o.Availability] == 1 {
			kinds = append(kinds, o.Availability)
		}
	}
	if len(kinds) > 1 {
		for i, kind := range kinds {
			kinds[i] = fmt.Sprintf("%d %s", counts[kind], kind)
		}
	}
	return prose.List(kinds, 4)
}
