package document

import (
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"apollobar/internal/document/markup"
	"apollobar/internal/document/prose"
)

// Names returns what tells a page from the others of its site: its Title, and its own heading if that says something else.
func (d *Document) Names() (name, heading string) {
	if d.Root == nil {
		return "", ""
	}
	var logo string
	markup.First(d.Root, func(n *html.Node) bool {
		if n.DataAtom != atom.H1 || markup.Within(n, markup.Surrounding) || markup.Within(n, markup.Hidden) {
			return false
		}
		text, _ := markup.ShortText(n, MaxLine)
		if text = prose.Start(text, MaxLine); markup.Within(n, leadsHome) || markup.First(n, leadsHome) != nil {
			logo = text
		} else {
			heading = text
		}
		return heading != ""
	})
	if name = d.Title(); name == logo {
		name = d.firstText(atom.Title)
	}
	if name == "" || name == heading {
		return heading, ""
	}
	return name, heading
}

func leadsHome(n *html.Node) bool {
	return n.DataAtom == atom.A && (markup.Attr(n, "href") == "/" || strings.Contains(markup.Attr(n, "rel"), "home"))
}
