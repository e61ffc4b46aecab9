// Package shop says what a shop's page offers: the product's name, price,
// stock and variants. It believes the page's structured data only while what a
// shopper sees does not contradict it.
package shop

import (
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"sync"

	"golang.org/x/net/html"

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

	products []offer.Product
	err      error
	address  *url.URL
	// parts is nil unless only those parts of the page count.
	parts []*html.Node
	front func() *shopfront.Page
}

// InPage reads the page at address. With parts, it reads only those.
func InPage(root *html.Node, address string, parts ...*html.Node) *Page {
	p := &Page{address: &url.URL{}}
	if u, err := url.Parse(address); err == nil {
		p.address = u
	}
	if len(parts) == 0 || parts[0] == root {
		parts = []*html.Node{root}
	} else {
		p.parts = parts
	}
	p.products, p.err = offer.InPage(root, parts, address)
	p.front = sync.OnceValue(func() *shopfront.Page { return shopfront.Read(root, address, p.dataName()) })
	return p
}

// InJSON reads JSON-LD that stands alone.
func InJSON(values []any, address string) *Page {
	p := InPage(&html.Node{}, address)
	p.products, p.err = offer.InJSON(values, address)
	return p
}

// Name returns the product's name, from its data or else the page's heading, or "".
func (p *Page) Name() string {
	if name := p.dataName(); name != "" {
		return prose.Start(name, maxName)
	}
	return prose.Start(p.front().Title(), maxName)
}

func (p *Page) dataName() string {
	for _, product := range p.products {
		if product.Name != "" {
			return product.Name
		}
	}
	return ""
}

// account is the offers that one format gives for one product.
type account offer.Product

func (a account) String() string {
	if a.Name == "" {
		return a.Format
	}
	return quote(a.Name) + " in " + a.Format
}

// picked returns the products with only the offers that the variant, or else the address, picks.
func (p *Page) picked() ([]offer.Product, error) {
	if p.err != nil {
		return nil, p.err
	}
	products := slices.Clone(p.products)
	for i := range products {
		products[i].Offers = slices.Clone(products[i].Offers)
	}
	if p.Variant != "" {
		return p.onlyVariant(products)
	}
	return offer.AtAddress(products, p.address)
}

// accounts returns, for each product that the page may be about, the offers that
// tell the wanted thing. There is at least one, and each has an offer.
func (p *Page) accounts(wanted, cure string, tells func(offer.Offer) bool) ([]account, error) {
	products, err := p.picked()
	if failure, ok := errors.AsType[*problem.Problem](err); ok {
		return nil, failure
	} else if err != nil {
		return nil, problem.New(ClassNoData, "the page %v", err).WithCure("%s", cure)
	}
	var accounts []account
	var silent []offer.Product
	index, count := map[[2]string]int{}, 0
	for _, product := range products {
		product.Offers = slices.DeleteFunc(product.Offers, func(o offer.Offer) bool { return !tells(o) })
		if count += max(1, len(product.Offers)); count > maxOffers {
			return nil, problem.New(ClassNoData, "the page has more than 10,000 offers").WithCure("%s", cure)
		}
		// Some shops give each size as a product of its own, under one name.
		key := [2]string{strings.ToLower(product.Name), product.Format}
		switch i, known := index[key]; {
		case len(product.Offers) == 0:
			silent = append(silent, product)
		case known && product.Name != "":
			accounts[i].Offers = append(accounts[i].Offers, product.Offers...)
		default:
			index[key] = len(accounts)
			accounts = append(accounts, account(product))
		}
	}
	if len(accounts) == 0 {
		return nil, problem.New(ClassNoData, "the page has no %s in its structured data (JSON-LD, microdata or Open Graph)", wanted).WithCure("%s", cure)
	}
	for _, product := range silent {
		// The page may be about the product that says nothing, and the others only suggestions.
		if product.Name != "" && !slices.ContainsFunc(accounts, func(a account) bool {
			return a.Name == "" || a.Format == offer.OpenGraph || strings.EqualFold(a.Name, product.Name) || product.Retells(offer.Product(a)) ||
				product.Format == offer.OpenGraph && len(accounts) == 1
		}) {
			return nil, problem.New(ClassConflict, "the structured data has no %s for %s, only for %v", wanted, quote(product.Name), accounts[0]).WithCure("%s", cure)
		}
	}
	return accounts, nil
}

// withoutEchoes drops an account of one offer that another format lists among
// several: Open Graph, above all, gives only the first variant.
func withoutEchoes(accounts []account, gist func(offer.Offer) string) []account {
	type claim struct{ format, gist string }
	listed := map[claim]bool{}
	for _, a := range accounts {
		for _, o := range a.Offers {
			if len(a.Offers) > 1 {
				listed[claim{a.Format, gist(o)}] = true
			}
		}
	}
	return slices.DeleteFunc(accounts, func(a account) bool {
		return len(a.Offers) == 1 && slices.ContainsFunc([]string{offer.JSONLD, offer.Microdata}, func(format string) bool {
			return format != a.Format && listed[claim{format, gist(a.Offers[0])}]
		})
	})
}

func quote(text string) string { return `"` + prose.Start(text, 80) + `"` }

// list joins the first few items, and counts the rest.
func list(items []string, most int) string {
	if len(items) > most {
		return fmt.Sprintf("%s and %d more", prose.Start(strings.Join(items[:most], ", "), 300), len(items)-most)
	}
	return prose.Start(strings.Join(items, ", "), 300)
}
