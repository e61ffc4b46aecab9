// Package shop says what a shop's page offers: the product's name, price,
// stock and variants. It believes the page's structured data only while what a
// shopper sees does not contradict it.
package shop

import (
	"cmp"
	"context"
	"net/url"
	"slices"
	"strings"
	"sync"

	"golang.org/x/net/html"

	"apollobar/internal/document"
	"apollobar/internal/document/prose"
	"apollobar/internal/problem"
	"apollobar/internal/shop/offer"
	"apollobar/internal/shop/shopfront"
)

// The classes of this package's errors, each a *problem.Problem.
const (
	ClassNoData      = "no structured data"
	ClassConflict    = "conflicting structured data"
	ClassPlaceholder = "placeholder price"
	ClassVariant     = "no such variant"
	classUnclear     = "unclear stock"
)

const (
	maxOffers = 10_000
	maxName   = 120
)

// Page is a page, a part of one, or JSON, read as the offer of one product. It is good for as long as its tree is.
type Page struct {
	// Variant is a size, colour, name or sku. It picks offers in place of the address.
	Variant string
	// Decimal is the decimal mark, or "" if that is unknown.
	Decimal string
	// Sheets has the text of those linked style sheets that were fetched, by their addresses.
	Sheets map[string]string

	root    *html.Node
	address *url.URL
	// products are all in the data, and atAddress the same with only the offers that the address picks.
	products, atAddress []offer.Product
	err, addressErr     error
	// narrowed says that the address leaves some offers out.
	narrowed bool
	// parts is nil unless only those parts of the page count.
	parts []*html.Node
	front func() *shopfront.Page
}

// InPage reads the page at address. With parts, it reads only those.
// Once ctx has ended, its answers are not to be believed.
func InPage(ctx context.Context, root *html.Node, address string, parts ...*html.Node) *Page {
	return read(root, address, parts, nil).withFront(ctx)
}

// InJSON reads JSON-LD that stands alone.
func InJSON(ctx context.Context, values []any, address string) *Page {
	return read(&html.Node{}, address, nil, values).withFront(ctx)
}

// withFront lets p read what a shopper sees, when that is first needed.
func (p *Page) withFront(ctx context.Context) *Page {
	p.front = sync.OnceValue(func() *shopfront.Page { return shopfront.Read(ctx, p.root, p.address, p.dataName(), p.Sheets) })
	return p
}

// read reads the structured data.
func read(root *html.Node, address string, parts []*html.Node, values []any) *Page {
	u, _ := url.Parse(address) // a command's output has none
	p := &Page{root: root, address: cmp.Or(u, &url.URL{}), parts: parts}
	if len(parts) == 0 || parts[0] == root {
		p.parts, parts = nil, []*html.Node{root}
	}
	p.products, p.err = offer.Read(root, p.address, parts, values, shopfront.IsSuggestion)
	p.atAddress, p.addressErr = offer.AtAddress(p.products, p.address)
	p.narrowed = len(offer.All(p.atAddress)) < len(offer.All(p.products))
	return p
}

// Name returns the product's name, from its data or else the page's heading, or "".
func (p *Page) Name() string {
	if name := p.dataName(); name != "" {
		return prose.Start(name, maxName)
	}
	return prose.Start(p.front().Title(), maxName)
}

// Identity returns the product's name and sku as its data gives them, or "". It does not read what the page shows, and so is cheap.
func (p *Page) Identity() (name, sku string) {
	for _, product := range p.products {
		if sku = cmp.Or(sku, product.SKU); len(product.Offers) == 1 {
			sku = cmp.Or(sku, product.Offers[0].SKU)
		}
	}
	return prose.Start(p.dataName(), maxName), prose.Start(sku, maxName)
}

func (p *Page) dataName() string {
	for _, product := range p.products {
		if product.Name != "" {
			return product.Name
		}
	}
	return ""
}

// candidates returns each product that the page may be about, once for each format, with the offers that are
// picked and that tell the wanted thing. There is at least one, and each has an offer.
func (p *Page) candidates(wanted, cure string, tells func(offer.Offer) bool) ([]offer.Product, error) {
	products, err := p.atAddress, cmp.Or(p.err, p.addressErr)
	if p.Variant != "" && p.err == nil {
		if products, err = p.onlyVariant(); err != nil {
			return nil, err
		}
	} else if err != nil {
		return nil, problem.New(ClassNoData, "the page %v", err).WithCure("%s", cure)
	}
	var found, silent []offer.Product
	index, count := map[[2]string]int{}, 0
	for _, product := range products {
		product = product.Where(tells)
		if count += max(1, len(product.Offers)); count > maxOffers {
			return nil, problem.New(ClassNoData, "the page has more than 10,000 offers").WithCure("%s", cure)
		}
		// Some shops give each size as a product of its own, under one name.
		key := [2]string{strings.ToLower(product.Name), product.Format}
		switch i, known := index[key]; {
		case len(product.Offers) == 0:
			silent = append(silent, product)
		case known && product.Name != "":
			found[i].Offers = append(found[i].Offers, product.Offers...)
		default:
			index[key], found = len(found), append(found, product)
		}
	}
	if len(found) == 0 {
		return nil, problem.New(ClassNoData, "the page has no %s in its product data", wanted).WithCure("%s", cure)
	}
	for _, product := range silent {
		// The page may be about the product that says nothing, and the others only suggestions.
		if product.Name != "" && !slices.ContainsFunc(found, func(other offer.Product) bool {
			return other.Name == "" || other.Format == offer.OpenGraph || strings.EqualFold(other.Name, product.Name) || product.Retells(other) ||
				product.Format == offer.OpenGraph && len(found) == 1
		}) {
			return nil, problem.New(ClassConflict, "the shop's data has no %s for %s, only for %s", wanted, document.Quote(product.Name), document.Quote(found[0].Name)).WithCure("%s", cure)
		}
	}
	return found, nil
}

// withoutEchoes drops a product with one offer that another format lists among
// several: Open Graph, above all, gives only the first variant.
func withoutEchoes(products []offer.Product, gist func(offer.Offer) string) []offer.Product {
	listed := map[[2]string]bool{}
	for _, product := range products {
		for _, o := range product.Offers {
			if len(product.Offers) > 1 {
				listed[[2]string{product.Format, gist(o)}] = true
			}
		}
	}
	return slices.DeleteFunc(products, func(product offer.Product) bool {
		isListedIn := func(format string) bool {
			return format != product.Format && listed[[2]string{format, gist(product.Offers[0])}]
		}
		return len(product.Offers) == 1 && (isListedIn(offer.JSONLD) || isListedIn(offer.Microdata))
	})
}
