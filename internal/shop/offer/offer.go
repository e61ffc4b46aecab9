// Package offer reads a product's prices and stock from a page's structured
// data: JSON-LD, microdata and Open Graph.
package offer

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"apollobar/internal/document/jq"
)

// The formats of structured data.
const (
	JSONLD    = "JSON-LD"
	Microdata = "microdata"
	OpenGraph = "Open Graph"
	// Shown is no format: it marks a size or colour that is read from the page itself.
	Shown = "the page"
)

// Product is what one piece of structured data says is for sale.
type Product struct {
	Name string
	// SKU is the code of the product, or of its group of variants.
	SKU    string
	Format string
	Offers []Offer

	url   string
	main  bool // the data says that the page is about it
	app   bool // it is software, such as the app that a shop advertises on every page
	stray bool // its markup has a type and no scope, as the items of carousels do
}

// Offer is one price, of the product or of a variant.
type Offer struct {
	// Name, Colour, Size and SKU are the variant's, where the data gives them.
	Name, Colour, Size, SKU string
	// Price is as written, a line for each if there are several. Exact says that it is one JSON number.
	Price    string
	Exact    bool
	Currency string
	// Highest is the top of a range of prices that starts at Price.
	Highest string
	// Untaxed says that tax is still to be added.
	Untaxed bool
	// Availability is as written, without schema.org's address.
	Availability string

	urls []string
	// headed says that the page's heading is its name.
	headed bool
}

// Stock is what a shop's data, a button or a line of text says to a buyer. The worse the news, the greater.
type Stock int

// The kinds of stock.
const (
	Unknown Stock = iota
	InStock
	Later    // it can be ordered, or soon will be, but cannot be sent now
	Disabled // the buy button cannot be pressed, and may only be waiting for a size or a script
	SoldOut
	Unclear // in stock, and not
)

// String is what a person is told.
func (s Stock) String() string {
	return map[Stock]string{InStock: "in stock", Later: "to order", Disabled: "out of stock", SoldOut: "out of stock"}[s]
}

// meaning returns what the offer's availability means, and how a person says that where the Stock alone would not do.
func (o Offer) meaning() (Stock, string) {
	switch strings.Join(strings.FieldsFunc(strings.ToLower(o.Availability), func(r rune) bool { return !unicode.IsLetter(r) }), "") {
	case "instock", "limitedavailability", "onlineonly", "available", "true":
		return InStock, ""
	case "preorder", "presale":
		return Later, "on pre-order"
	case "backorder", "onbackorder":
		return Later, "on back order"
	case "instoreonly":
		return Later, "only in store"
	case "madetoorder", "availablefororder", "pending", "toorder":
		return Later, ""
	case "discontinued":
		return SoldOut, "discontinued"
	case "outofstock", "outstock", "oos", "soldout", "reserved", "unavailable", "notavailable", "false":
		return SoldOut, ""
	}
	return Unknown, o.Availability
}

// Stock returns what the offer's availability means.
func (o Offer) Stock() Stock {
	stock, _ := o.meaning()
	return stock
}

// Says returns the offer's availability in a person's words.
func (o Offer) Says() string {
	stock, words := o.meaning()
	return cmp.Or(words, stock.String())
}

// IsInStock reports whether the offer can be sent now.
func (o Offer) IsInStock() bool { return o.Stock() == InStock }

// Where returns the product with only the offers that pass the test.
func (p Product) Where(test func(Offer) bool) Product {
	p.Offers = slices.DeleteFunc(slices.Clone(p.Offers), func(o Offer) bool { return !test(o) })
	return p
}

// All returns the offers of all the products.
func All(products []Product) (offers []Offer) {
	for _, p := range products {
		offers = append(offers, p.Offers...)
	}
	return offers
}

// thing is a schema.org item. Its values are those of decoded JSON.
type thing map[string]any

// values returns a property's values, be there one or a list.
func (t thing) values(property string) []any {
	switch v := t[property].(type) {
	case nil:
		return nil
	case []any:
		return v
	default:
		return []any{v}
	}
}

// The most values, and bytes of each, that are read of a property. An item may be visited many times.
const (
	maxValues = 8
	maxText   = 1000
)

func clip(text string) string { return strings.TrimSpace(text[:min(len(text), maxText)]) }

// texts returns those of a property's values that are, or stand for, a text.
func (t thing) texts(property string) []string {
	var texts []string
	values := t.values(property)
	for _, v := range values[:min(len(values), maxValues)] {
		if text := textOf(v); text != "" && !slices.Contains(texts, text) {
			texts = append(texts, text)
		}
	}
	return texts
}

func (t thing) text(property string) string { return cmp.Or(t.texts(property)...) }

func textOf(value any) string {
	if object, ok := value.(map[string]any); ok {
		if value = object["@value"]; value == nil {
			value = object["@id"]
		}
	}
	switch value := value.(type) {
	case string:
		return clip(value)
	case nil, []any, map[string]any:
		return ""
	}
	return clip(jq.Text(value))
}

func (t thing) is(types ...string) bool {
	return slices.ContainsFunc(t.texts("@type"), func(name string) bool {
		return slices.ContainsFunc(types, func(want string) bool { return strings.EqualFold(term(name), want) })
	})
}

// term returns a schema.org name without its address or prefix.
func term(name string) string {
	name = strings.TrimRight(name, "/")
	return name[strings.LastIndexAny(name, "/:#")+1:]
}
