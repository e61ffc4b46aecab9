package document

import (
	"cmp"
	"context"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/mmcdole/gofeed"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"apollobar/internal/document/jq"
	"apollobar/internal/document/markup"
	"apollobar/internal/document/prose"
	"apollobar/internal/problem"
)

const causeNotFeed = "not a feed"

// IsFeed reports whether the document names itself an RSS, Atom or JSON feed. It may yet be a broken one.
func (d *Document) IsFeed() bool {
	if d.Format == XML {
		return gofeed.DetectFeedType(strings.NewReader(strings.TrimSpace(d.markup))) != gofeed.FeedTypeUnknown
	}
	return isJSONFeed(d.Body)
}

// isJSONFeed reports whether text names itself a JSON Feed. To gofeed, any JSON object is one, with no items.
func isJSONFeed(text string) bool {
	if !strings.HasPrefix(strings.TrimSpace(text), "{") {
		return false
	}
	values, err := jq.Decode(text)
	if err != nil {
		return false
	}
	feed, _ := values[0].(map[string]any)
	version, _ := feed["version"].(string)
	items, hasItems := feed["items"].([]any)
	// gofeed panics on an item that is null.
	return hasItems && !slices.Contains(items, nil) && strings.Contains(version, "jsonfeed.org")
}

func (p *Part) feedItems(ctx context.Context) ([]Item, error) {
	if p.Format == XML {
		// gofeed recurses without limit, so the tree's limits are applied first.
		if _, err := p.Tree(ctx); err != nil {
			return nil, err
		}
	} else if !isJSONFeed(p.Body) {
		return nil, p.notFeed()
	}
	feed, err := gofeed.NewParser().ParseString(strings.TrimSpace(p.markup))
	if err != nil {
		return nil, problem.Errorf(causeNotFeed, "%s is not a readable RSS, Atom or JSON feed (%s); check the address, or use {select} to pick the items", p.Name(), prose.Start(err.Error(), MaxLine))
	}
	base := p.baseURL()
	if p.IsOutput() {
		base, _ = url.Parse(feed.Link)
	}
	return listOf(feed.Items, func(entry *gofeed.Item) Item { return feedItem(ctx, entry, base) })
}

func feedItem(ctx context.Context, entry *gofeed.Item, base *url.URL) Item {
	it := Item{Title: prose.Clean(html.UnescapeString(entry.Title)), Link: webLink(base, entry.Link)}
	it.Link = cmp.Or(it.Link, webLink(nil, entry.GUID))
	for _, enclosure := range entry.Enclosures {
		it.Link = cmp.Or(it.Link, webLink(base, enclosure.URL))
	}
	it.Body = func() string { return markupText(ctx, entry.Description+"<p>"+entry.Content) }

	link, name := withoutTracking(it.Link), cmp.Or(it.Title, entry.Description, entry.Content)
	it.ID, it.Mark = cmp.Or(withoutTracking(strings.TrimSpace(entry.GUID)), link, name), link+"\n"+name
	if entry.PublishedParsed != nil {
		it.Published = *entry.PublishedParsed
		when := "\n" + strconv.FormatInt(it.Published.Unix(), 10)
		it.Mark, it.Renamable = it.Mark+when, link != ""
		if it.Aliases = []string{name + when}; link != "" { // a site moves all its links, and an author corrects a title
			it.Aliases = append(it.Aliases, link+when)
		}
	}
	return it
}

// markupText returns what a reader sees of a piece of HTML, or the piece itself if it cannot be parsed.
func markupText(ctx context.Context, source string) string {
	tree, err := markup.Parse(ctx, source)
	if err != nil {
		return prose.Clean(source)
	}
	defer tree.Release()
	return markup.Text(tree.Root)
}

func (p *Part) notFeed() error {
	cure := "give the feed's address, or use {select} to pick the items"
	if p.Format == JSON {
		cure = "use {jq} to pick the items"
	}
	if feed := p.FeedLink(); feed != "" {
		cure = "watch its feed, " + feed + ", or use {select} to pick the items"
	}
	return problem.Errorf(causeNotFeed, "%s is not an RSS, Atom or JSON feed; %s", p.Name(), cure)
}

// FeedLink returns the address of the feed that a page names, or "".
func (d *Document) FeedLink() string {
	if d.Root == nil {
		return ""
	}
	n := markup.First(d.Root, func(n *html.Node) bool {
		kind := markup.Attr(n, "type")
		return n.DataAtom == atom.Link && (strings.HasSuffix(kind, "rss+xml") || strings.HasSuffix(kind, "atom+xml") || strings.HasSuffix(kind, "feed+json"))
	})
	if n == nil {
		return ""
	}
	return webLink(d.baseURL(), markup.Attr(n, "href"))
}
