package question

import (
	"context"
	"strings"
	"time"
	"unicode"

	"apollobar/internal/document/content"
	"apollobar/internal/document/markup"
)

// Earlier releases read some documents differently. A baseline that one stored is
// compared with the document as it would have read it, and then replaced.

// withAttributes starts the digest of a text in which XML's attributes count.
const withAttributes = "@"

// asBaselineRead returns the part's text, which is now read as text, in the way that the old baseline was.
func (p *input) asBaselineRead(text string) string {
	if !p.IsXML() || p.old.Digest == "" || strings.HasPrefix(p.old.Digest, withAttributes) {
		return text
	}
	bare := *p.Part
	bare.Attributes = markup.NoAttributes
	text, _ = bare.Text() // having none left is a change like any other
	return text
}

// judgeUpgraded makes no news of a baseline made of this very page by a release that took it for Windows-1252.
func (p *input) judgeUpgraded(ctx context.Context) (Result, error) {
	r, err := p.clause.judge(ctx, p)
	if !r.Met || !p.OnceMisread || !p.clause.Is(Compares) || p.old.Digest == "" && !p.old.Listed {
		return r, err
	}
	c, raw := p.clause, p.raw
	if strings.ContainsFunc(c.text, func(r rune) bool { return r > unicode.MaxASCII }) {
		c.text = "" // no misread item would have this phrase, new or not
	}
	raw.ContentType = "text/html; charset=windows-1252"
	if misread, err := (Question{p.question.Values, []clause{c}}).Judge(ctx, raw, p.old); err == nil && !misread.Met {
		r.Met, r.Why = false, c.unchanged
	}
	return r, err
}

// contentOfWholeText reads a baseline that has all of a page's text, with nothing to say which is content.
func (p *input) contentOfWholeText(lines []content.Line) (content.Reading, bool) {
	if text, err := p.Text(); err == nil && textDigest(text) == p.old.Digest {
		return content.Read(lines, time.Time{}), true
	}
	text, known := p.old.KeptText()
	return content.Read(content.Divide(text, lines), time.Time{}), known
}
