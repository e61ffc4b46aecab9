package offer

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"apollobar/internal/document/jq"
	"apollobar/internal/document/markup"
)

// annotations is the structured data of a page, in the shape of decoded JSON.
type annotations struct {
	linked    []any
	items     []any
	openGraph map[string]string
	// broken is the fault of a JSON-LD script that has offers and cannot be read.
	broken       error
	isSuggestion func(*html.Node) bool
}

// collect gathers what is in n, which is inside the microdata item parent, if that is not nil.
func (m *annotations) collect(n *html.Node, parent thing) {
	if n.DataAtom == atom.Script && strings.Contains(strings.ToLower(markup.Attr(n, "type")), "ld+json") {
		m.addLinked(markup.Content(n, math.MaxInt))
	}
	if n.DataAtom == atom.Meta {
		key := strings.ToLower(cmp.Or(markup.Attr(n, "property"), markup.Attr(n, "name")))
		if _, repeated := m.openGraph[key]; !repeated {
			m.openGraph[key] = clip(markup.Attr(n, "content"))
		}
	}

	inner := m.addMicrodata(n, parent)
	for child := range n.ChildNodes() {
		if child.Type != html.ElementNode || child.DataAtom == atom.Template || m.isSuggestion(child) && markup.First(child, markup.IsH1) == nil {
			continue
		}
		items := len(m.items)
		if !markup.Surrounding(child) || inner != nil && !inner.is("WebPage", "ItemPage") || markup.First(child, markup.IsH1) != nil {
			m.collect(child, inner)
			continue
		}
		// A script may stand anywhere, but microdata in a menu or a basket is of what is shown there.
		m.collect(child, nil)
		m.items = m.items[:items]
	}
}

func (m *annotations) addLinked(source string) {
	// Pages wrap the JSON in comments and CDATA marks, and leave line breaks in its strings.
	for _, wrapper := range []string{"<![CDATA[", "]]>"} {
		source = strings.Replace(source, wrapper, "", 1)
	}
	start, end := strings.IndexAny(source, "{["), strings.LastIndexAny(source, "}]")
	values, err := jq.Decode(strings.Map(func(r rune) rune { return max(r, ' ') }, source[max(start, 0):max(end+1, start, 0)]))
	if err != nil && strings.Contains(source, "offers") {
		m.broken = err
	}
	m.linked = append(m.linked, values...)
}

// wantedProperties are the plain values that are read of a microdata item.
var wantedProperties = []string{
	"name", "url", "sku", "price", "lowPrice", "priceCurrency", "availability", "priceType", "referenceQuantity", "businessFunction", "minValue",
	"highPrice", "color", "size", "itemCondition", "validFrom", "validThrough", "valueAddedTaxIncluded", "value", "unitCode",
}

// strayMark is a property of our own, for Product.stray.
const strayMark = "@stray"

// addMicrodata adds what n says to parent, and returns the item that n's children describe.
func (m *annotations) addMicrodata(n *html.Node, parent thing) thing {
	properties := strings.Fields(clip(markup.Attr(n, "itemprop")))
	properties = properties[:min(len(properties), maxValues)]
	kind := strings.TrimSpace(markup.Attr(n, "itemtype"))
	if _, scoped := markup.LookupAttr(n, "itemscope"); scoped || term(kind) == "Product" {
		item := map[string]any{}
		if kind != "" {
			item["@type"] = kind
		}
		if !scoped && markup.First(n, markup.IsH1) == nil {
			item[strayMark] = true
		}
		if parent == nil || len(properties) == 0 {
			m.items = append(m.items, item)
			return item
		}
		for _, property := range properties {
			parent.add(term(property), item)
		}
		return item
	}
	for _, property := range properties {
		property = term(property)
		if !slices.Contains(wantedProperties, property) {
			continue
		}
		switch value := propertyValue(n); {
		case value == "":
		case parent != nil && !parent.is("WebPage", "ItemPage"):
			parent.add(property, value)
		case property == "price" || property == "availability":
			// With no item to say whose it is, it stands alone.
			m.items = append(m.items, map[string]any{property: value})
		}
	}
	return parent
}

func (t thing) add(property string, value any) { t[property] = append(t.values(property), value) }

func propertyValue(n *html.Node) string {
	if value := cmp.Or(markup.Attr(n, "content"), markup.Attr(n, "href"), markup.Attr(n, "value")); value != "" {
		return value
	}
	return markup.Value(n)
}

// openGraphProduct returns the product that the page's meta tags describe, if they do.
func (m *annotations) openGraphProduct() []Product {
	first := func(keys ...string) string {
		for _, key := range keys {
			if value := cmp.Or(m.openGraph["product:"+key], m.openGraph["og:"+key]); value != "" {
				return value
			}
		}
		return ""
	}
	o := Offer{Price: first("price:amount", "price"), Currency: first("price:currency", "sale_price:currency"), Availability: term(first("availability"))}
	// Shops leave a sale price of 0 when there is no sale.
	if sale := first("sale_price:amount"); strings.Trim(sale, "0.,") != "" && isInForce(first("sale_price_dates:start"), first("sale_price_dates:end")) {
		o.Price = sale
	}
	if o.Price == "" && o.Availability == "" {
		return nil
	}
	return []Product{{Name: m.openGraph["og:title"], Format: OpenGraph, Offers: []Offer{o}}}
}
