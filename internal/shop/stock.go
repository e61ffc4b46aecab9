package shop

import (
	"fmt"
	"slices"
	"strings"

	"apollobar/internal/problem"
	"apollobar/internal/shop/offer"
	"apollobar/internal/shop/shopfront"
)

const stockCure = "add {select} to pick the buy button or the stock line, or watch the words with {contains} or {lacks}"

// Stock says whether the product can be had now.
type Stock struct {
	// Name is the variant's, if one is picked, or else the product's.
	Name      string
	Available bool
	// Says is the data's word for it, or the page's.
	Says string
	// Why is a sentence on where that comes from.
	Why string
	// Offers has a line, with its price, for each offer that is in stock.
	Offers []string
	// Contradicted says that the data has it in stock, and the page does not.
	Contradicted bool

	soldOut bool
}

// Stock returns the stock in the structured data. Parts of a page that have none are read by their words and buttons.
func (p *Page) Stock() (Stock, error) {
	accounts, err := p.accounts("availability", stockCure, func(o offer.Offer) bool { return o.Availability != "" })
	if err != nil && p.parts != nil && p.Variant == "" && problem.From(err).Class == ClassNoData {
		return p.stockShown()
	} else if err != nil {
		if shown := p.shown(); shown.Claim == shopfront.Both && problem.From(err).Class == ClassNoData {
			return Stock{}, problem.New(classUnclear, "the page says both: %s", shown.Words).WithCure(stockCure)
		}
		return Stock{}, err
	}
	accounts = withoutEchoes(accounts, func(o offer.Offer) string { return fmt.Sprint(isAvailable(o)) })

	first := accounts[0]
	stock := Stock{Available: slices.ContainsFunc(first.Offers, isAvailable), Says: availabilities(first.Offers), Why: "the shop's data has no offer in stock"}
	if stock.Name = p.Name(); len(first.Offers) == 1 {
		stock.Name = p.nameOf(first.Offers[0], first)
	}
	for _, a := range accounts {
		available := slices.ContainsFunc(a.Offers, isAvailable)
		if i := slices.IndexFunc(a.Offers, func(o offer.Offer) bool { return o.Stock() == offer.Unknown }); i >= 0 && !available {
			return Stock{}, problem.New(ClassNoData, "the availability %s in %s is not one that schema.org defines", quote(a.Offers[i].Availability), a.Format).WithCure(stockCure)
		}
		if available != stock.Available {
			return Stock{}, problem.New(ClassConflict, "the structured data disagrees: %v says %s, and %v says %s", first, stock.Says, a, availabilities(a.Offers)).WithCure(stockCure)
		}
	}
	for _, o := range first.Offers {
		if isAvailable(o) {
			stock.Why = "the shop's data has an offer in stock"
			stock.Offers = append(stock.Offers, strings.TrimSpace(p.nameOf(o, first)+" "+priceText(o)))
		}
	}
	return p.holdStockToShown(stock, first.Format)
}

// holdStockToShown compares the data's stock with what a shopper sees.
func (p *Page) holdStockToShown(stock Stock, format string) (Stock, error) {
	// The page speaks of the variant that it has open, which need not be the one that the data has in stock.
	if p.hasMixedStock() && (p.Variant != "" || !p.addressPicks()) {
		return stock, nil
	}
	switch shown := p.shown(); {
	case stock.Available && (shown.Claim == shopfront.SoldOut || shown.Claim == shopfront.Later && shown.Stated):
		why := fmt.Sprintf("the page says %s, though its %s says %s", shown.Words, format, stock.Says)
		return Stock{Name: stock.Name, Says: shown.Words, Why: why, Contradicted: true, soldOut: shown.Claim == shopfront.SoldOut}, nil
	case stock.Available && shown.Claim == shopfront.Both && shown.Stated,
		!stock.Available && shown.Claim == shopfront.InStock && shown.Stated:
		return Stock{}, problem.New(classUnclear, "the page says %s, and its %s says %s", shown.Words, format, stock.Says).WithCure(stockCure)
	case stock.Available && shown.Claim != shopfront.InStock && p.hasMixedStock() && p.isAtUnlisted():
		return Stock{}, problem.Errorf(classUnclear, "the address asks for a variant that the page's %s does not list; name it with {variant}", format)
	}
	return stock, nil
}

const classUnclear = "unclear stock"

func (p *Page) shown() shopfront.Stock {
	if p.parts != nil {
		return p.front().StockIn(p.parts)
	}
	return p.front().Stock()
}

func (p *Page) stockShown() (Stock, error) {
	shown := p.shown()
	switch shown.Claim {
	case shopfront.Nothing:
		return Stock{}, problem.Errorf(classUnclear, "the selected part says neither that the product is in stock nor that it is not; "+
			"make {select} pick the buy button or the stock line, or watch the words with {contains} or {lacks}")
	case shopfront.Both:
		return Stock{}, problem.Errorf(classUnclear, "the selected part says both: %s; make {select} narrower, or leave one out with {ignore}", shown.Words)
	}
	stock := Stock{Name: p.Name(), Available: shown.Claim == shopfront.InStock, Says: shown.Words, Why: "the page says " + shown.Words}
	price, _ := p.front().Price()
	stock.Offers = []string{strings.TrimSpace(stock.Name + " " + price.Text)}
	return stock, nil
}

func (p *Page) hasMixedStock() bool {
	var available, not bool
	for _, product := range p.products {
		for _, o := range product.Offers {
			available, not = available || isAvailable(o), not || o.Stock() > offer.InStock
		}
	}
	return available && not
}

// addressPicks reports whether the address asks for one variant.
func (p *Page) addressPicks() bool { return offer.NamesVariant(p.address.Query()) || p.leavesOut() }

// isAtUnlisted reports whether the address asks for a variant that cannot be told from the others in the data.
func (p *Page) isAtUnlisted() bool {
	return p.Variant == "" && offer.NamesVariant(p.address.Query()) && !p.leavesOut()
}

// leavesOut reports whether only some of the offers are picked.
func (p *Page) leavesOut() bool {
	count := func(products []offer.Product) (offers int) {
		for _, product := range products {
			offers += len(product.Offers)
		}
		return offers
	}
	picked, _ := p.picked()
	return count(picked) < count(p.products)
}

func isAvailable(o offer.Offer) bool { return o.Stock() == offer.InStock }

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
	return list(kinds, 4)
}
