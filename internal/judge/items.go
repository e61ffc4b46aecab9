package judge

import (
	"cmp"
	"context"
	"net/url"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"apollobar/internal/document/jq"
	"apollobar/internal/document/markup"
	"apollobar/internal/document/prose"
)

// items returns the part as a list: jq's results, the selected elements, a feed's entries or a command's lines.
func (p *part) items(ctx context.Context) ([]item, error) {
	switch {
	case p.results != nil:
		return listOf(flatten(p.results), p.jsonItem)
	case p.selector != "":
		if text, err := p.text(); err != nil {
			return nil, err
		} else if err := p.standIn(text); err != nil {
			return nil, err
		}
		base := p.baseURL()
		return listOf(p.nodes, func(n *html.Node) item { return elementItem(n, base) })
	case p.nodes != nil && p.format != htmlFormat:
		return nil, errorf(causeNotFeed, "ignore cannot leave parts out of a feed or a list of lines; remove it, or give new_item a phrase")
	case p.format == xmlFormat || p.format == jsonFormat || isJSONFeed(p.body):
		return p.feedItems(ctx)
	case p.isOutput() && p.format == plainFormat:
		return listOf(strings.SplitN(prose.Clean(p.body), "\n", maxItems+1), func(line string) item {
			return textItem(singleSpaced(line))
		})
	}
	return nil, p.notFeed()
}

// listOf turns entries into items, and leaves out those that say nothing.
func listOf[Entry any](entries []Entry, toItem func(Entry) item) ([]item, error) {
	if len(entries) > maxItems {
		return nil, errorf("too many items", "the list has more than 20,000 items; watch a shorter one")
	}
	var items []item
	for _, entry := range entries {
		if it := toItem(entry); it.id != "" {
			items = append(items, it)
		}
	}
	return items, nil
}

func textItem(text string) item {
	return item{id: text, mark: text, title: text, link: webLink(nil, text), body: func() string { return "" }}
}

func (p *part) jsonItem(value any) item {
	if value == nil {
		return item{}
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
	it.id = cmp.Or(field("id", "guid", "uuid"), withoutTracking(link), text)
	it.title = cmp.Or(field("title", "name"), text)
	it.link = cmp.Or(webLink(p.baseURL(), link), it.link)
	it.body = func() string { return text }
	return it
}

// elementItem knows an element by its first link, so that a counter beside that does not make it new.
func elementItem(n *html.Node, base *url.URL) item {
	text := markup.Text(n)
	it := textItem(singleSpaced(prose.Seamless(text)))
	it.body = func() string { return text }
	isLink := func(n *html.Node) bool {
		return (n.DataAtom == atom.A || n.Data == "link") && webLink(base, markup.Attr(n, "href")) != "" && markup.Attr(n, "href")[0] != '#'
	}
	anchor := n
	if !isLink(n) {
		anchor = markup.First(n, isLink)
	}
	if anchor != nil && text != "" {
		it.link = webLink(base, markup.Attr(anchor, "href"))
		it.id = withoutTracking(it.link)
		it.mark = it.id + "\n" + it.mark
	}
	return it
}
