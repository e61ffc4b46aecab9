package offer

import (
	"cmp"
	"html"
	"slices"
	"strings"
)

const (
	// maxSteps ends a walk through references that loop or multiply.
	maxSteps = 200_000
	// offerSteps is what an offer counts as, since it is far more work than following a reference.
	offerSteps = 10
	maxDepth   = 8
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
	products := g.products(thing{"@graph": values}, false, -1)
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
		if t.is("BreadcrumbList") {
			return // its last item is the page itself, whose id the product may share
		}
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
		p.SKU = cmp.Or(t.text("productGroupID"), t.text("inProductGroupWithID"), t.text("sku"))
		p.stray = t[strayMark] != nil
		base := g.variant(t, Offer{}, depth)
		base.Name, base.urls = "", nil
		if p.Offers = g.offersOf(t, base, depth); isOffer {
			p.Offers = g.offer(t, Offer{}, depth)
		}
		for _, item := range g.things(t, "itemOffered", depth+1) {
			if item["offers"] != nil && !slices.ContainsFunc(p.Offers, func(o Offer) bool { return o.Price != "" }) {
				return g.products(item, main, depth+1)
			}
			p.Name = cmp.Or(p.Name, html.UnescapeString(item.text("name")))
		}
		if len(p.Offers) == 1 {
			// Some shops give each size as a product of its own, with its own address.
			p.Offers[0].urls = slices.Insert(p.Offers[0].urls, 0, t.text("url"))
		}
		return []Product{p}
	}
	// Lists and reviews are not entered: what they hold is other products.
	var products []Product
	for _, property := range []string{"@graph", "mainEntity", "object", "itemOffered"} {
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
		offers = append(offers, g.offersOf(variant, g.variant(variant, Offer{}, depth), depth+1)...)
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

// variant returns base with what t says of which variant it is.
func (g *graph) variant(t thing, base Offer, depth int) Offer {
	name := func(property string) string {
		if named := g.things(t, property, depth+1); len(named) == 1 {
			return html.UnescapeString(named[0].text("name"))
		}
		if texts := t.texts(property); len(texts) == 1 {
			return html.UnescapeString(texts[0])
		}
		return ""
	}
	base.Name = cmp.Or(base.Name, html.UnescapeString(t.text("name")))
	base.Colour, base.Size, base.SKU = cmp.Or(name("color"), base.Colour), cmp.Or(name("size"), base.Size), cmp.Or(t.text("sku"), base.SKU)
	if id := t.text("@id"); t.is("Product") && strings.Contains(id, "/") && !strings.Contains(id, "#") {
		base.urls = append(slices.Clip(base.urls), id)
	}
	base.urls = append(slices.Clip(base.urls), t.text("url"))
	return base
}

// offer returns an offer, or those that an aggregate offer lists.
func (g *graph) offer(t thing, base Offer, depth int) []Offer {
	g.steps += offerSteps
	own := g.variant(t, g.terms(t, base, depth), depth)
	for _, item := range g.things(t, "itemOffered", depth+1) {
		own = g.variant(item, own, depth)
	}

	inherited := base
	inherited.Currency, inherited.Availability = own.Currency, own.Availability
	var parts []Offer
	for _, part := range g.open(g.things(t, "offers", depth+1), depth) {
		parts = append(parts, g.offer(part, inherited, depth+1)...)
	}
	if len(parts) == 0 {
		return []Offer{own}
	}
	if !slices.ContainsFunc(parts, func(o Offer) bool { return o.Price != "" }) {
		for i := range parts {
			parts[i].Price, parts[i].Exact, parts[i].Highest = own.Price, own.Exact, own.Highest
		}
	}
	return parts
}
