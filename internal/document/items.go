package document

import (
	"cmp"
	"context"
	"net/url"
	"slices"
	"strings"
	"time"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"apollobar/internal/document/jq"
	"apollobar/internal/document/markup"
	"apollobar/internal/document/prose"
	"apollobar/internal/problem"
)

const maxItems = 20_000

// Item is one entry of a feed or another list.
type Item struct {
	// ID is the best name that it has for itself, which a careless list gives to several.
	ID string
	// Mark tells it from others with that ID.
	Mark string
	// Renamable says that Mark is enough to know it by, should its ID change.
	Renamable bool
	// Aliases are each enough to know it by, unless several items have the same.
	Aliases []string
	// Own is the link of its heading, where its ID is another, such as its author's or its category's.
	Own string

	Title, Link string
	Published   time.Time
	// Body returns the rest of its text.
	Body func() string
	// Label, if set, is what a message calls it.
	Label string

	// price is a member of JSON by that name. node is its element, and card the one around that with its link.
	price      string
	node, card *html.Node
}

// Text is all that the item says.
func (it Item) Text() string {
	if body := it.Body(); it.node != nil {
		return body
	} else if body != "" && body != it.Title {
		return it.Title + "\n" + body
	}
	return it.Title
}

// Priced is the text in which to look for the item's price, without what is crossed out.
func (it Item) Priced() string {
	if it.node != nil {
		return markup.Figures(it.node)
	}
	return cmp.Or(it.price, it.Text())
}

// Dated is the text in which to look for the item's date.
func (it Item) Dated() string {
	if it.node != nil {
		return WithExactDates(it.Text(), it.node)
	}
	return it.Text()
}

// InItsCard gives an item that is only part of a card, such as its price, the card's name.
func (it Item) InItsCard() Item {
	if it.card != nil {
		it.Title = prose.SingleSpaced(prose.Seamless(markup.Text(it.card)))
		it.ID, it.Mark = withoutTracking(it.Link), it.Link+"\n"+it.Title
	}
	return it
}

// Items returns the part as a list: jq's results, the selected elements, a feed's entries, or lines: a command's, a PDF's or those that were kept.
func (p *Part) Items(ctx context.Context) ([]Item, error) {
	switch {
	case p.Values != nil:
		return p.withoutIgnoredTitles(listOf(Flatten(p.Values), p.jsonItem))
	case p.IsSelected():
		if _, err := p.Text(); err != nil {
			return nil, err
		}
		if len(p.Nodes) == 1 && p.Format == HTML && SaysNone(p.Nodes[0]) {
			return nil, nil
		}
		base, attributes := p.baseURL(), markup.NoAttributes
		if p.IsXML() && markup.Text(p.Nodes...) == "" {
			attributes = markup.OfEmptyElements
		}
		held := map[*html.Node]int{}
		for _, n := range p.Nodes {
			for _, around := range nearAncestors(n) {
				held[around]++
			}
		}
		return listOf(p.Nodes, func(n *html.Node) Item {
			it := elementItem(n, p.WithoutIgnored(markup.TextAndAttributes(attributes, n)), base)
			for _, around := range nearAncestors(n) {
				if it.Link == "" && held[around] == 1 {
					if it.Link = firstLink(around, base); it.Link != "" {
						it.card = around
					}
				}
			}
			return it
		})
	case p.Trimmed && p.Format != HTML:
		return nil, problem.Errorf(causeNotFeed, "ignore cannot leave parts out of a feed or a list of lines; remove it, or give {new_item} a phrase")
	case p.Format == XML || p.Format == JSON || isJSONFeed(p.Body):
		return p.withoutIgnoredTitles(p.feedItems(ctx))
	case p.IsOutput() && p.Format == Plain, p.Format == PDF, p.FewLines:
		text, err := p.Text()
		if err != nil {
			return nil, err
		}
		return listOf(strings.SplitN(text, "\n", maxItems+1), func(line string) Item { return textItem(prose.SingleSpaced(prose.Seamless(line))) })
	}
	return nil, p.notFeed()
}

func (p *Part) withoutIgnoredTitles(items []Item, err error) ([]Item, error) {
	return slices.DeleteFunc(items, func(it Item) bool { return p.Ignored != nil && p.Ignored(it.Title) }), err
}

// listOf turns entries into items, and leaves out those that say nothing.
func listOf[Entry any](entries []Entry, toItem func(Entry) Item) ([]Item, error) {
	if len(entries) > maxItems {
		return nil, problem.Errorf("too many items", "the list has more than 20,000 items; watch a shorter one")
	}
	var items []Item
	for _, entry := range entries {
		if it := toItem(entry); it.ID != "" {
			items = append(items, it)
		}
	}
	return items, nil
}

func textItem(text string) Item {
	return Item{ID: text, Mark: text, Title: text, Link: webLink(nil, text), Body: func() string { return "" }}
}

func (p *Part) jsonItem(value any) Item {
	if value == nil {
		return Item{}
	}
	text := prose.Clean(jq.Text(value))
	it := textItem(text)
	object, _ := value.(map[string]any)
	field := func(names ...string) string {
		for _, name := range names {
			if object[name] != nil && jq.Text(object[name]) != "" {
				return prose.Clean(jq.Text(object[name]))
			}
		}
		return ""
	}
	link := field("html_url", "link", "url")
	it.ID = cmp.Or(field("id", "guid", "uuid"), withoutTracking(link), text)
	it.Title = cmp.Or(field("title", "name"), text)
	it.Link = cmp.Or(webLink(p.baseURL(), link), it.Link)
	it.Body = func() string { return text }
	it.price = priceIn(object)
	return it
}

// priceIn is the member that is named as a price, which may itself be an amount with its currency.
func priceIn(object map[string]any) string {
	for _, name := range []string{"price", "Price", "rent", "Rent", "amount", "Amount", "cost", "Cost"} {
		if inner, ok := object[name].(map[string]any); ok {
			if inner["value"] != nil {
				return prose.Clean(jq.Text(inner["value"]))
			}
			return priceIn(inner)
		} else if object[name] != nil && object[name] != "" {
			return prose.Clean(jq.Text(object[name]))
		}
	}
	return ""
}

// elementItem knows an element by its first link, so that a counter beside that does not make it new.
func elementItem(n *html.Node, text string, base *url.URL) Item {
	it := textItem(prose.SingleSpaced(prose.Seamless(text)))
	it.Body, it.node = func() string { return text }, n
	if link := firstLink(n, base); link != "" && text != "" {
		it.Link, it.ID = link, withoutTracking(link)
		it.Mark = it.ID + "\n" + it.Mark
		if heading := markup.First(n, IsHeading); heading != nil {
			if heading.Parent != n && heading.Parent.DataAtom == atom.A {
				heading = heading.Parent
			}
			if own := firstLink(heading, base); own != "" && withoutTracking(own) != it.ID {
				it.Link, it.Own = own, withoutTracking(own)
			}
		}
	}
	return it
}

// IsHeading reports whether n is one, of any level.
func IsHeading(n *html.Node) bool {
	return n.Type == html.ElementNode && len(n.Data) == 2 && n.Data[0] == 'h' && '1' <= n.Data[1] && n.Data[1] <= '6'
}

func firstLink(n *html.Node, base *url.URL) string {
	isLink := func(n *html.Node) bool {
		return (n.DataAtom == atom.A || n.Data == "link") && webLink(base, markup.Attr(n, "href")) != "" && markup.Attr(n, "href")[0] != '#'
	}
	if !isLink(n) {
		if n = markup.First(n, isLink); n == nil {
			return ""
		}
	}
	return webLink(base, markup.Attr(n, "href"))
}

// nearAncestors are those that may be the card of which n is a part.
func nearAncestors(n *html.Node) (near []*html.Node) {
	for n = n.Parent; n != nil && len(near) < 3 && !slices.Contains([]string{"body", "main", "ul", "ol", "tbody"}, n.Data); n = n.Parent {
		near = append(near, n)
	}
	return near
}

// Flatten returns values with each array replaced by its items.
func Flatten(values []any) []any {
	var flat []any
	for _, value := range values {
		if items, ok := value.([]any); ok {
			flat = append(flat, items...)
		} else {
			flat = append(flat, value)
		}
	}
	return flat
}
