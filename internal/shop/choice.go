package shop

import (
	"cmp"
	"slices"

	"golang.org/x/net/html"

	"apollobar/internal/document/number"
	"apollobar/internal/shop/offer"
	"apollobar/internal/shop/shopfront"
)

// minSKU is the least length at which a sku in a choice's markup is no coincidence.
const minSKU = 4

// choiceAt returns the choice whose option, button or row n is a part of.
func (p *Page) choiceAt(n *html.Node) (c shopfront.Choice, group []shopfront.Choice, ok bool) {
	for _, group := range p.front().Choices() {
		if i := slices.IndexFunc(group, func(c shopfront.Choice) bool { return c.Holds(n) }); i >= 0 {
			return group[i], group, true
		}
	}
	return c, nil, false
}

func isAllGone(group []shopfront.Choice) bool {
	return !slices.ContainsFunc(group, func(c shopfront.Choice) bool { return c.Stock != offer.SoldOut })
}

// stockOf returns a choice's stock. One with no mark has that of the product, unless the page's bad news is about another that is open.
func (p *Page) stockOf(c shopfront.Choice, group []shopfront.Choice) offer.Stock {
	if c.Stock != offer.Unknown {
		return c.Stock
	}
	open := group[max(0, slices.IndexFunc(group, func(c shopfront.Choice) bool { return c.Selected }))]
	offers := offer.All(p.products)
	switch shown, data := p.front().Signs(), best(offers).Stock(); {
	case data > offer.InStock && shown.Stock == offer.InStock && shown.Stated:
		return offer.Unclear
	case data > offer.InStock:
		return data
	case open.Stock == offer.SoldOut && shown.Stock != offer.Unknown && !shown.Stated, open.Stock == offer.SoldOut && open.Selected:
		return offer.InStock
	case shown.Stock == offer.SoldOut, shown.Stock == offer.Later:
		return shown.Stock
	case slices.ContainsFunc(group, func(c shopfront.Choice) bool { return c.Stock == offer.SoldOut }):
		return offer.InStock
	case p.hasMixedStock() || shown.Stock == offer.Unclear && shown.Stated:
		// Some are gone, and the page does not say which.
		return offer.Unclear
	case shown.Stock == offer.Unknown:
		return data
	}
	return offer.InStock // a disabled button waits for the choice
}

// offerOf returns a choice as an offer. Unless it has a price of its own, it has the product's, if that has only one.
func (p *Page) offerOf(c shopfront.Choice, group []shopfront.Choice) offer.Offer {
	o := offer.Offer{Size: c.Name, Availability: p.stockOf(c, group).String()}
	offers := offer.All(p.products)
	switch i := slices.IndexFunc(offers, func(o offer.Offer) bool { return o.Price != "" }); {
	case c.Price != "" && !c.Adds:
		o.Price = c.Price
	case c.Adds || !p.hasOnePrice() || c.IsMeasure() && !c.Selected:
	case i >= 0:
		o.Price, o.Exact, o.Currency, o.Untaxed = offers[i].Price, offers[i].Exact, offers[i].Currency, offers[i].Untaxed
	default:
		shown, _ := p.front().Price()
		o.Price = shown.Text
	}
	return o
}

// link reports whether a group of choices is the data's variants, and gives those the names and the stock that they lack.
func (p *Page) link(variants []Variant, group []shopfront.Choice) (linked bool) {
	inOrder := p.goTogether(variants, group)
	for at, c := range group {
		found := matching(variants, c.Name)
		linked = linked || len(found) > 0
		for i, v := range variants {
			isCode := v.Name == v.offer.SKU
			isNamed := len(found) == 1 && identityOf(found[0].offer) == identityOf(v.offer)
			if !isNamed && (!isCode || (!inOrder || i != at) && (len(v.Name) < minSKU || !c.Mentions(v.Name))) {
				continue
			}
			if linked = true; isCode {
				variants[i].Name, variants[i].wholes = c.Name, append(variants[i].wholes, fold(c.Name))
			}
			if v.offer.Availability == "" {
				variants[i].shown = &offer.Offer{Size: c.Name, Availability: p.stockOf(c, group).String()}
				variants[i].Stock = variants[i].shown.Availability
			}
		}
	}
	return linked
}

// goTogether reports whether the variants are the sizes of a group in the same order. The sign is that the larger always costs more.
func (p *Page) goTogether(variants []Variant, group []shopfront.Choice) bool {
	if len(variants) != len(group) {
		return false
	}
	var sizes, prices []float64
	for i, c := range group {
		size, _ := number.All(c.Name, "") // a name is too short for an error
		price := p.figureOf(variants[i].offer)
		if len(size) == 0 || len(size[0].Readings) == 0 || len(price.Readings) == 0 {
			return false
		}
		for j := range i {
			if order := cmp.Compare(sizes[j], size[0].Value()); order == 0 || order != cmp.Compare(prices[j], price.Value()) {
				return false
			}
		}
		sizes, prices = append(sizes, size[0].Value()), append(prices, price.Value())
	}
	return true
}
