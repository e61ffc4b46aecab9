package document

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"apollobar/internal/document/markup"
	"apollobar/internal/document/prose"
	"apollobar/internal/plain"
)

// A page with much text has content of its own, whatever it mentions or embeds.
// The weaker a sign, the fewer bytes of text may come with it.
const (
	maxShortText     = 2000
	maxHeadlinedText = 1000
	maxMarkedText    = 500
)

// shortPage is what a page with little text says, in lower case.
type shortPage struct {
	text string
	// headlines are the sentences of its title, and the first of its heading and of its text.
	headlines []string
}

var sentenceEnd = plain.Pattern(`[.!?…]+(?: |$)| [|–—-] `)

// readShort returns nil if the document is too long to be one.
func (d *Document) readShort(ctx context.Context) *shortPage {
	if d.Format == HTML {
		// If it cannot be parsed it is not one, and whatever needs its tree says why.
		_, _ = d.Tree(ctx)
	}
	var title, heading, text string
	switch {
	case d.Format == HTML && d.Root != nil:
		var short bool
		if text, short = markup.ShortContent(d.Root, maxShortText); !short {
			return nil
		}
		title, heading = d.firstText(atom.Title), d.firstText(atom.H1)
	case d.Format == Plain && !d.IsOutput() && len(d.Body) <= maxMarkedText:
		text = prose.Clean(d.Body)
	default:
		return nil
	}
	simplify := func(s string) string { return strings.ReplaceAll(strings.ToLower(prose.Seamless(s)), "’", "'") }
	n := &shortPage{simplify(text), sentenceEnd().Split(simplify(title), -1)}
	first, rest, _ := strings.Cut(n.text, "\n")
	if strings.Contains(first, ".") && !strings.Contains(first, " ") || strings.Trim(first, "0123456789") == "" {
		// That was the site's name, or a status such as 404.
		first, _, _ = strings.Cut(rest, "\n")
	}
	for _, line := range []string{simplify(heading), first} {
		if line != "" {
			n.headlines = append(n.headlines, sentenceEnd().Split(line, 2)[0])
		}
	}
	return n
}

// firstText returns the start of the text in the page's first such element.
func (d *Document) firstText(tag atom.Atom) string {
	n := markup.First(d.Root, func(n *html.Node) bool { return n.DataAtom == tag && n.Namespace == "" })
	if n == nil {
		return ""
	}
	text, _ := markup.ShortText(n, MaxLine)
	return prose.Start(text, MaxLine)
}

// headed returns the headlines that match, if the page has no more than so many bytes of text.
func (n *shortPage) headed(sentences *regexp.Regexp, most int) string {
	if n == nil || len(n.text) > most {
		return ""
	}
	var found []string
	for _, headline := range n.headlines {
		if sentences.MatchString(headline) && !slices.Contains(found, headline) {
			found = append(found, headline)
		}
	}
	return strings.Join(found, ". ")
}

// wholeSentence returns a pattern for any one of these, with nothing around it.
func wholeSentence(sentences ...string) func() *regexp.Regexp {
	return plain.Pattern(`^(?:` + strings.Join(sentences, "|") + `)$`)
}

// TextSize is the bytes of a page's own text, up to one more than a short page has, or 0 for what is no page.
func (d *Document) TextSize() int {
	switch {
	case d.short != nil:
		return max(1, len(d.short.text))
	case d.Format == HTML:
		return maxShortText + 1
	}
	return 0
}
