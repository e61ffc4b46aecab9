package offer

import (
	"cmp"
	"encoding/json"
	"html"
	"slices"
	"strconv"
	"strings"
)

const (
	// maxSteps ends a walk through references that loop or multiply.
	maxSteps = 200_000
	maxDepth = 8
)

// graph finds the products among schema.org items.
type graph struct {
	format string
	byID   map[string]thing
	// referenced holds the ids of items that are another's variant, offer or suggestion.
	referenced map[string]bool
	steps      int
}

// productsIn returns the products among the top-level values, and false if it gave up.
func productsIn(format string, values []any) ([]Product, bool) {
	g := graph{format: format, byID: map[string]thing{}, referenced: map[string]bool{}}
	if format == JSONLD {
		// Microdata has no references, and may hold one item many times over.
		g.index(values)
	}
	var products []Product
	for _, t := range g.things(thing{"@graph": values}, "@graph", 0) {
		products = append(products, g.products(t, false, 0)...)
	}
	return products, g.steps <= maxSteps
}

func (g *graph) index(value any) {
	switch value := value.(type) {
	case []any:
		for _, v := range value {
			g.index(v)
		}
	case map[string]any:
		t := thing(value)
		if id := t.text("@id"); len(t) > len(g.byID[id]) && id != "" {
			g.byID[id] = t
		}
		for _, v := range t {
			g.index(v)
		}
		for _, property := range []string{"offers", "hasVariant", "isRelatedTo", "isSimilarTo", "itemListElement", "item"} {
			for _, v := range t.values(property) {
				if id := textOf(v); id != "" && id != t.text("@id") {
					g.referenced[id] = true
				}
			}
		}
	}
}

// things returns the items that are a property's values, following references.
func (g *graph) things(t thing, property string, depth int) []thing {
	var things []thing
	for _, value := range t.values(property) {
		if g.steps++; g.steps > maxSteps || depth > maxDepth {
			break
		}
		switch value := value.(type) {
		case []any:
			things = append(things, g.things(thing{"": value}, "", depth+1)...)
		case string:
			if target, ok := g.byID[value]; ok {
				things = append(things, target)
			}
		case map[string]any:
			item := thing(value)
			isReference := len(item) == 1 || len(item) == 2 && item["@type"] != nil
			if target, ok := g.byID[item.text("@id")]; ok && isReference {
				item = target
			}
			things = append(things, item)
		}
	}
	return things
}

func (g *graph) products(t thing, main bool, depth int) []Product {
	isOffer := t.is("Offer", "AggregateOffer") || t["@type"] == nil && (t["price"] != nil || t["availability"] != nil)
	if isOffer || t.is("Product", "ProductGroup") || t["offers"] != nil || t["hasVariant"] != nil {
		if !main && g.referenced[t.text("@id")] {
			return nil
		}
		p := Product{Name: html.UnescapeString(t.text("name")), Format: g.format, url: cmp.Or(t.text("url"), t.text("@id")), main: main}
		p.app = t.is("MobileApplication", "SoftwareApplication", "WebApplication")
		if p.Offers = g.offersOf(t, Offer{}, depth); isOffer {
			p.Offers = g.offer(t, Offer{}, depth)
		}
		return []Product{p}
	}
	// Lists and reviews are not entered: what they hold is other products.
	var products []Product
	for _, property := range []string{"@graph", "mainEntity", "object"} {
		for _, inner := range g.things(t, property, depth+1) {
			products = append(products, g.products(inner, property == "mainEntity", depth+1)...)
		}
	}
	return products
}

// offersOf returns the offers of a product and its variants. Each starts as a copy of base.
func (g *graph) offersOf(product thing, base Offer, depth int) []Offer {
	var offers []Offer
	for _, variant := range slices.Concat(g.things(product, "hasVariant", depth+1), g.things(product, "model", depth+1)) {
		start := Offer{Name: html.UnescapeString(variant.text("name")), sku: variant.text("sku"), urls: []string{variant.text("url")}}
		offers = append(offers, g.offersOf(variant, start, depth+1)...)
	}
	if len(offers) > 0 {
		// The group's own offer only sums up those of its variants.
		return offers
	}
	for _, t := range g.open(g.things(product, "offers", depth+1), depth) {
		offers = append(offers, g.offer(t, base, depth+1)...)
	}
	if len(offers) == 0 && (product["price"] != nil || product["availability"] != nil) {
		// Against the schema, but common in microdata.
		offers = append(offers, g.terms(product, base, depth))
	}
	return offers
}

// offer returns an offer, or those that an aggregate offer lists.
func (g *graph) offer(t thing, base Offer, depth int) []Offer {
	own := g.terms(t, base, depth)
	own.sku = cmp.Or(t.text("sku"), base.sku)
	own.Name = cmp.Or(base.Name, html.UnescapeString(t.text("name")))
	own.urls = append(slices.Clip(base.urls), t.text("url"))

	inherited := Offer{Name: base.Name, Currency: own.Currency, Availability: own.Availability, sku: base.sku, urls: base.urls}
	var parts []Offer
	for _, part := range g.open(g.things(t, "offers", depth+1), depth) {
		parts = append(parts, g.offer(part, inherited, depth+1)...)
	}
	if len(parts) == 0 {
		return []Offer{own}
	}
	if !slices.ContainsFunc(parts, func(o Offer) bool { return o.Price != "" }) {
		for i := range parts {
			parts[i].Price, parts[i].Exact = own.Price, own.Exact
		}
	}
	return parts
}

// terms returns base with the price and availability that t gives.
func (g *graph) terms(t thing, base Offer, depth int) Offer {
	o := base
	// Two that differ make one that means nothing, which is safer than either.
	availability := t.texts("availability")
	for i := range availability {
		availability[i] = term(availability[i])
	}
	o.Availability = cmp.Or(strings.Join(slices.Compact(availability), ", "), base.Availability)
	o.Currency = cmp.Or(t.text("priceCurrency"), base.Currency)
	specs := slices.DeleteFunc(g.things(t, "priceSpecification", depth+1), func(spec thing) bool { return isOtherPrice(spec) || g.isRestricted(spec, depth) })
	if sale := slices.IndexFunc(specs, func(spec thing) bool { return term(spec.text("priceType")) == "SalePrice" }); sale > 0 {
		specs[0], specs[sale] = specs[sale], specs[0]
	}
	for _, source := range append([]thing{t}, specs...) {
		for _, property := range []string{"lowPrice", "price", "minPrice"} {
			if o.Price = html.UnescapeString(strings.Join(source.texts(property), "\n")); o.Price != "" {
				_, o.Exact = source[property].(json.Number)
				o.Currency = cmp.Or(source.text("priceCurrency"), o.Currency)
				return o
			}
		}
	}
	return o
}

// isOtherPrice reports whether a price specification is a list price, a unit price or a charge.
func isOtherPrice(spec thing) bool {
	if kind := term(spec.text("priceType")); kind != "" && kind != "SalePrice" && kind != "RegularPrice" {
		return true
	}
	return spec.is("DeliveryChargeSpecification", "PaymentChargeSpecification") ||
		slices.ContainsFunc([]string{"referenceQuantity", "billingDuration", "priceComponentType"},
			func(property string) bool { return spec[property] != nil })
}

// open returns the offers that are not restricted, or all if there are none: a flat is only for hire.
func (g *graph) open(offers []thing, depth int) []thing {
	if open := slices.DeleteFunc(slices.Clone(offers), func(t thing) bool { return g.isRestricted(t, depth) }); len(open) > 0 {
		return open
	}
	return offers
}

// isRestricted reports whether an offer or a price is for members, for bulk orders or for hire.
func (g *graph) isRestricted(t thing, depth int) bool {
	return t["validForMemberTier"] != nil || term(t.text("businessFunction")) == "LeaseOut" ||
		slices.ContainsFunc(g.things(t, "eligibleQuantity", depth+1), func(quantity thing) bool {
			least, _ := strconv.ParseFloat(quantity.text("minValue"), 64)
			return least > 1
		})
}
