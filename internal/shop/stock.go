package shop

import (
	"cmp"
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
	// Doubt is why it may not be Available after all, in words that stay the same from one check to the next.
	Doubt string
	// Sheets are the linked style sheets that could hide what a yes rests on.
	Sheets []string
}

// Stock returns the stock in the structured data. Parts of a page that have none are read by their words and buttons.
func (p *Page) Stock() (Availability, error) {
	products, err := p.candidates("stock", stockCure, func(o offer.Offer) bool { return o.Availability != "" })
	switch noData := err != nil && problem.From(err).Class == ClassNoData; {
	case noData && p.parts != nil && p.Variant == "":
		return p.stockShown()
	case noData && p.isShownVariant():
		return Availability{}, problem.Errorf(classUnclear, "the page does not say plainly whether %s is in stock; "+
			"add {render: true} if a script marks the sizes, or watch the words with {contains} or {lacks}", document.Quote(p.Variant))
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
			return Availability{}, problem.New(ClassNoData, "the shop's data gives the stock as %s, which has no known meaning", document.Quote(product.Offers[i].Availability)).WithCure(stockCure)
		}
		if available != stock.Available {
			return Availability{}, problem.New(ClassConflict, "the shop's data disagrees with itself: %s is %s, and %s is %s",
				p.called(first), stock.Says, p.called(product), availabilities(product.Offers)).WithCure(stockCure)
		}
	}
	if first.Format == offer.Shown {
		stock.Why = fmt.Sprintf("the page shows %s as %s", document.Quote(first.Offers[0].Size), stock.Says)
		return stock, nil
	}
	return p.holdStockToShown(stock)
}

func (p *Page) called(product offer.Product) string {
	return document.Quote(cmp.Or(product.Name, p.Name(), "the product"))
}

// holdStockToShown compares the data's stock with what a shopper sees.
func (p *Page) holdStockToShown(stock Availability) (Availability, error) {
	if p.showsAnother() {
		return stock, nil
	}
	shown := p.signs()
	against := fmt.Sprintf("the page says %s, though the shop's data says %s", shown.Words, stock.Says)
	switch {
	case stock.Available && (shown.Stock == offer.SoldOut && !shown.Inferred || shown.Stock == offer.Later && shown.Stated):
		return Availability{Name: stock.Name, Says: shown.Words, Why: against}, nil
	case stock.Available && p.doubtFrom(shown) != "":
		if stock.Doubt = p.doubtFrom(shown); shown.Stock > offer.InStock {
			stock.Says, stock.Why = shown.Words, against
		}
	case !stock.Available && shown.Stock == offer.InStock && shown.Stated:
		stock.Available, stock.Says, stock.Why, stock.Doubt = true, shown.Words, against, dataDoubt
		stock.Offers = []string{stock.Name}
	case stock.Available && shown.Stock != offer.InStock && p.hasMixedStock() && p.isAtUnlisted():
		return Availability{}, problem.Errorf(classUnclear, "the address asks for a variant that the shop's data does not list; name it with {variant}")
	}
	stock.Sheets = p.sheetsUnder(shown)
	return stock, nil
}

// showsAnother reports whether the page speaks of the variant that it has open, which need not be one that the data has in stock.
func (p *Page) showsAnother() bool {
	return p.hasMixedStock() && (p.Variant != "" || !p.addressPicks())
}

// The doubts that a price and the stock share.
const (
	dataDoubt   = "the shop's data says that it cannot be had now"
	buttonDoubt = "its buy button cannot be pressed"
)

// doubtFrom returns how signs speak against a yes, if they do but are too weak to make it a no.
func (p *Page) doubtFrom(shown shopfront.Signs) string {
	switch {
	case shown.Stock == offer.Unclear && shown.Stated:
		return "the page says both that it can be bought and that it is out of stock"
	case shown.Inferred && shown.Stock == offer.SoldOut:
		return "the page has no buy button, and shows signs of being sold out"
	case shown.Inferred && shown.Stock == offer.Disabled:
		return buttonDoubt
	case slices.ContainsFunc(p.front().Choices(), isAllGone):
		return "the page shows every size or colour as sold out"
	}
	return ""
}

func (p *Page) sheetsUnder(shown shopfront.Signs) []string {
	if !shown.HasGoodNews() || p.Sheets != nil {
		return nil
	}
	return p.front().Sheets()
}

func (p *Page) signs() shopfront.Signs {
	if p.parts != nil {
		return p.front().SignsIn(p.parts)
	}
	return p.front().Signs()
}

func (p *Page) stockShown() (Availability, error) {
	if c, group, ok := p.choiceAt(p.parts[0]); ok && len(p.parts) == 1 {
		if stock := p.stockOf(c, group); stock.String() != "" {
			name := strings.TrimPrefix(p.Name()+", "+c.Name, ", ")
			return Availability{Name: name, Available: stock == offer.InStock, Says: stock.String(), Why: fmt.Sprintf("the page shows %s as %v", document.Quote(c.Name), stock), Offers: []string{name}}, nil
		}
	}
	shown := p.signs()
	switch shown.Stock {
	case offer.Unknown:
		return Availability{}, problem.Errorf(classUnclear, "the selected part says neither that the product is in stock nor that it is not; "+
			"make {select} pick the buy button or the stock line, or watch the words with {contains} or {lacks}")
	case offer.Unclear:
		return Availability{}, problem.Errorf(classUnclear, "the selected part says both: %s; make {select} narrower, or leave one out with {ignore}", shown.Words)
	}
	price, _ := p.front().Price()
	stock := Availability{Name: p.Name(), Available: shown.Stock == offer.InStock, Says: shown.Words, Why: "the page says " + shown.Words}
	if stock.Available {
		stock.Offers, stock.Doubt, stock.Sheets = []string{strings.TrimSpace(stock.Name + " " + price.Text)}, p.doubtFrom(shown), p.sheetsUnder(shown)
	}
	return stock, nil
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
		if counts[o.Says()]++; counts[o.Says()] == 1 {
			kinds = append(kinds, o.Says())
		}
	}
	if len(kinds) > 1 {
		for i, kind := range kinds {
			kinds[i] = fmt.Sprintf("%d %s", counts[kind], kind)
		}
	}
	return prose.List(kinds, 4)
}
