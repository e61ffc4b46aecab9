package question

import (
	"context"
	"strings"
	"unicode"

	"apollobar/internal/document"
	"apollobar/internal/document/markup"
)

// The first release read some documents differently. A baseline that it stored is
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

// isAsMisread reports whether old was made of this very page by a release that missed a late declaration of its encoding.
func (q Question) isAsMisread(ctx context.Context, raw document.Raw, old Baseline) bool {
	if old.Digest == "" && !old.Listed {
		return false
	}
	if strings.ContainsFunc(q.Condition.Text, func(r rune) bool { return r > unicode.MaxASCII }) {
		q.Condition.Text = "" // no misread item would have this phrase, new or not
	}
	raw.ContentType = "text/html; charset=windows-1252"
	v, err := q.Judge(ctx, raw, old)
	return err == nil && !v.Met
}
