package offer

import (
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"apollobar/internal/document/markup"
	"apollobar/internal/document/prose"
)

// Read returns what the structured data in parts of the page at address, and in values of JSON-LD, says of the
// page's own product. If it cannot tell which that is, it returns every candidate. It does not enter a suggestion.
func Read(root *html.Node, address *url.URL, parts []*html.Node, values []any, isSuggestion func(*html.Node) bool) ([]Product, error) {
	m := annotations{linked: values, openGraph: map[string]string{}, isSuggestion: isSuggestion}
	for _, part := range parts {
		m.collect(part, nil)
	}
	linked, linkedOK := productsIn(JSONLD, m.linked)
	items, itemsOK := productsIn(Microdata, m.items)
	if !linkedOK || !itemsOK {
		return nil, errors.New("has product data with more than 200,000 references")
	}
	s := subjectOf(root, address, m.openGraph["og:title"])
	products, sure := s.own(append(linked, items...))
	if isStray := func(p Product) bool { return p.stray && !s.names(p, true) }; len(linked)+len(items) > 1 {
		products = slices.DeleteFunc(products, isStray)
	}
	for _, p := range products {
		for i, o := range p.Offers {
			p.Offers[i].headed = len(p.Offers) > 1 && o.Name != "" && slices.ContainsFunc(s.headings, func(heading string) bool { return strings.EqualFold(heading, o.Name) })
		}
	}
	if !sure && m.broken != nil {
		// The page's own product may be the one that cannot be read.
		products = slices.DeleteFunc(products, func(p Product) bool { return p.Name != "" })
	}
	if products = append(products, m.openGraphProduct()...); len(products) == 0 && m.broken != nil {
		return nil, fmt.Errorf("has product data that cannot be read (%w)", m.broken)
	}
	return products, nil
}

const maxName = 300

// subject is what a page says of itself.
type subject struct {
	address   *url.URL
	canonical string
	headings  []string
}

func subjectOf(root *html.Node, address *url.URL, title string) subject {
	s := subject{address: address, headings: []string{prose.Clean(title)}}
	for n := range root.Descendants() {
		switch {
		case n.Namespace != "":
		case (markup.IsH1(n) || n.DataAtom == atom.Title) && len(s.headings) < maxValues:
			s.headings = append(s.headings, prose.Start(markup.Text(n), maxName))
		case n.DataAtom == atom.Link && markup.Attr(n, "rel") == "canonical":
			s.canonical = clip(markup.Attr(n, "href"))
		}
	}
	return s
}

// own returns the products that the page is about, by the strongest sign that any
// of them shows, with those that are the same product or name none.
// If none shows a sign, it returns all that are not plainly something else, and false.
func (s subject) own(products []Product) ([]Product, bool) {
	for _, isOwn := range []func(Product) bool{
		func(p Product) bool { return p.main },
		s.isAt,
		func(p Product) bool { return s.names(p, true) },
		func(p Product) bool { return s.names(p, false) },
	} {
		var found Product
		names, inFormat := map[string]bool{}, map[string]int{}
		for _, p := range products {
			if inFormat[p.Format]++; isOwn(p) {
				found, names[strings.ToLower(p.Name)] = p, true
			}
		}
		if len(names) > 0 {
			return slices.DeleteFunc(products, func(p Product) bool {
				retold := inFormat[p.Format] == 1 && p.Retells(found)
				return !isOwn(p) && p.Name != "" && !names[strings.ToLower(p.Name)] && !retold
			}), true
		}
	}
	return slices.DeleteFunc(products, s.isOther), false
}

// Retells reports whether p is q in another format, under the same name or one with more or less to it.
func (p Product) Retells(q Product) bool {
	a, b := strings.ToLower(p.Name), strings.ToLower(q.Name)
	return p.Format != q.Format && a != "" && b != "" && (strings.Contains(a, b) || strings.Contains(b, a))
}

// isOther reports whether p is the shop's app, or has another page on the site and no word in common with the headings.
func (s subject) isOther(p Product) bool {
	u, err := s.address.Parse(p.url)
	hasPage := err == nil && u.Host == s.address.Host && (strings.HasPrefix(p.url, "/") || strings.HasPrefix(p.url, "http"))
	headings := strings.ToLower(strings.Join(s.headings, ""))
	inHeadings := func(word string) bool { return strings.Contains(headings, word) }
	words := prose.Words(p.Name)
	return headings != "" && len(words) > 0 && (p.app || hasPage && !slices.ContainsFunc(words, inHeadings))
}

// isAt reports whether the product's address is the page's.
func (s subject) isAt(p Product) bool {
	// An id such as "#item-2" is any product's.
	u, err := s.address.Parse(p.url)
	if p.url == "" || p.url[0] == '#' || err != nil {
		return false
	}
	canonical, err := s.address.Parse(s.canonical)
	return covers(u, s.address) || err == nil && covers(u, canonical)
}

// covers reports whether address has u's path and each of its parameters.
func covers(u, address *url.URL) bool {
	have := address.Query()
	for key, values := range u.Query() {
		if !slices.Equal(values, have[key]) {
			return false
		}
	}
	return strings.TrimSuffix(u.Path, "/") == strings.TrimSuffix(address.Path, "/")
}

// names reports whether a heading of the page has, or wholly is, the product's name.
func (s subject) names(p Product, wholly bool) bool {
	name, ok := prose.NewPhrase(prose.Start(p.Name, maxName))
	return ok && slices.ContainsFunc(s.headings, func(heading string) bool {
		start, end, found := name.Find(heading)
		return found && (!wholly || end-start == len(heading))
	})
}
