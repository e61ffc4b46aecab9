package judge

import (
	"context"
	"regexp"
	"slices"
	"strings"
	"sync"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"apollobar/internal/document/markup"
	"apollobar/internal/document/prose"
)

// A page with much text has content of its own, whatever it mentions or embeds.
// The weaker a sign, the fewer bytes of text may come with it.
const (
	maxNoticeText    = 2000
	maxHeadlinedText = 1000
	maxMarkedText    = 500
)

// notice is what a short page says, in lower case.
type notice struct {
	text string
	// headlines are the sentences of its title, and the first of its heading and of its text.
	headlines []string
}

var sentenceEnd = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[.!?…]+(?: |$)| [|–—-] `) })

// readNotice returns nil if the source is too long to be one.
func (s *source) readNotice(ctx context.Context) *notice {
	if s.format == htmlFormat {
		// If it cannot be parsed it is no notice, and whatever needs its tree says why.
		_, _ = s.tree(ctx)
	}
	var title, heading, text string
	switch {
	case s.format == htmlFormat && s.root != nil:
		var short bool
		if text, short = markup.ShortContent(s.root, maxNoticeText); !short {
			return nil
		}
		title, heading = s.firstText(atom.Title), s.firstText(atom.H1)
	case s.format == plainFormat && !s.isOutput() && len(s.body) <= maxMarkedText:
		text = prose.Clean(s.body)
	default:
		return nil
	}
	simplify := func(s string) string { return strings.ReplaceAll(strings.ToLower(prose.Seamless(s)), "’", "'") }
	n := &notice{simplify(text), sentenceEnd().Split(simplify(title), -1)}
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
func (s *source) firstText(tag atom.Atom) string {
	n := markup.First(s.root, func(n *html.Node) bool { return n.DataAtom == tag && n.Namespace == "" })
	if n == nil {
		return ""
	}
	text, _ := markup.ShortText(n, maxSeen)
	return prose.Start(text, maxSeen)
}

// headed returns the headlines that match, if the notice has no more than so many bytes of text.
func (n *notice) headed(sentences *regexp.Regexp, most int) string {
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
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(?:` + strings.Join(sentences, "|") + `)$`) })
}
