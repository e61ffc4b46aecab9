package offer

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strings"
	"sync"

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
	broken error
}

var suggestions = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)(?:^|[\s_-])(?:related|recommend|similar|up-?sell|cross-?sell|also-|recently-viewed)`)
})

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
		if child.Type == html.ElementNode && child.DataAtom != atom.Template && !isSuggestion(child) {
			m.collect(child, inner)
		}
	}
}

// isSuggestion reports whether n is a box of other products. One that holds the page's heading is not.
func isSuggestion(n *html.Node) bool {
	if n.DataAtom != atom.Div && n.DataAtom != atom.Section && n.DataAtom != atom.Aside && n.DataAtom != atom.Ul {
		return false
	}
	return suggestions().MatchString(markup.Attr(n, "id")+" "+markup.Attr(n, "class")) && markup.First(n, isHeading) == nil
}

func isHeading(n *html.Node) bool { return n.DataAtom == atom.H1 }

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
}

// addMicrodata adds what n says to parent, and returns the item that n's children describe.
func (m *annotations) addMicrodata(n *html.Node, parent thing) thing {
	properties := strings.Fields(clip(markup.Attr(n, "itemprop")))
	properties = properties[:min(len(properties), maxValues)]
	if _, isItem := markup.LookupAttr(n, "itemscope"); isItem {
		item := map[string]any{}
		if kind := markup.Attr(n, "itemtype"); kind != "" {
			item["@type"] = strings.TrimSpace(kind)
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
	o := Offer{Price: first("price:amount"), Currency: first("price:currency", "sale_price:currency"), Availability: term(first("availability"))}
	// Shops leave a sale price of 0 when there is no sale.
	if sale := first("sale_price:amount"); strings.Trim(sale, "0.,") != "" {
		o.Price = sale
	}
	if o.Price == "" && o.Availability == "" {
		return nil
	}
	return []Product{{Name: m.openGraph["og:title"], Format: OpenGraph, Offers: []Offer{o}}}
}
