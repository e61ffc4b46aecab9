package document

import (
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"apollobar/internal/document/markup"
	"apollobar/internal/document/prose"
	"apollobar/internal/plain"
)

// Language is the tag that a page gives for its own, such as en-GB, or "".
func (d *Document) Language() string {
	if d.Root == nil {
		return ""
	}
	if n := markup.First(d.Root, func(n *html.Node) bool { return n.DataAtom == atom.Html }); n != nil {
		return markup.Attr(n, "lang")
	}
	return ""
}

// AllText is what a reader sees of the document, whatever the narrowings leave.
func (d *Document) AllText() string {
	if d.Root == nil {
		return d.Body
	}
	return markup.Text(d.Root)
}

var exactDate = plain.Pattern(`^\d{4}-\d\d-\d\d`)

// WithExactDates returns the text of nodes with the words of each time element replaced by the date that it stands for.
func WithExactDates(text string, nodes ...*html.Node) string {
	var exact strings.Builder
	text = prose.Seamless(text)
	replace := func(n *html.Node) {
		if n.DataAtom != atom.Time {
			return
		}
		day, words := exactDate().FindString(strings.TrimSpace(markup.Attr(n, "datetime"))), prose.Seamless(markup.Text(n))
		if before, after, found := strings.Cut(text, words); found && day != "" && words != "" {
			exact.WriteString(before + " " + day + " ")
			text = after
		}
	}
	for _, n := range nodes {
		replace(n)
		for inner := range n.Descendants() {
			replace(inner)
		}
	}
	return exact.String() + text
}
