package document

import (
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"apollobar/internal/document/markup"
	"apollobar/internal/plain"
)

const maxLink = 2000

// baseURL returns what relative links start from, or nil.
func (d *Document) baseURL() *url.URL {
	base, err := url.Parse(d.URL)
	if err != nil {
		return nil
	}
	// A password in the watch's address has no place in a message.
	base.User = nil
	if d.Root != nil {
		if n := markup.First(d.Root, func(n *html.Node) bool { return n.DataAtom == atom.Base }); n != nil {
			if declared, err := base.Parse(markup.Attr(n, "href")); err == nil {
				return declared
			}
		}
	}
	return base
}

// webLink returns link as an absolute http or https address, or "".
func webLink(base *url.URL, link string) string {
	link = strings.TrimSpace(link)
	u, err := url.Parse(link)
	if err != nil || link == "" {
		return ""
	}
	if base != nil {
		u = base.ResolveReference(u)
	}
	u.RawQuery = strings.ReplaceAll(u.RawQuery, " ", "%20")
	if link = plain.Text(u.String()); !plain.IsWebLink(link) || len(link) > maxLink {
		return ""
	}
	return link
}

// withoutTracking returns what is left of a link without the parts that differ between two visits to one page.
func withoutTracking(link string) string {
	u, err := url.Parse(link)
	if err != nil || u.Host == "" {
		return link
	}
	kept := slices.DeleteFunc(strings.Split(u.RawQuery, "&"), func(parameter string) bool {
		name, _, _ := strings.Cut(strings.ToLower(parameter), "=")
		return strings.HasPrefix(name, "utm_") || slices.Contains(trackers, name)
	})
	u.Path, _, _ = strings.Cut(u.Path, ";jsessionid=")
	u.Scheme, u.Host, u.Path = "", strings.TrimPrefix(u.Host, "www."), strings.TrimSuffix(u.Path, "/")
	u.RawQuery = strings.Join(kept, "&")
	return u.String()
}

// trackers name a campaign, a session, or an item's place in the results of a search.
var trackers = []string{
	"fbclid", "gclid", "phpsessid", "jsessionid", "sessionid", "qid", "pos", "position", "_pos", "_sid", "_ss", "_fid", "_psq", "trackingid",
}
