package question

import (
	"context"
	"strings"

	"apollobar/internal/document"
	"apollobar/internal/document/jq"
	"apollobar/internal/document/markup"
	"apollobar/internal/document/prose"
	"apollobar/internal/files/setting"
)

var changesCondition = &Condition{
	Kind: Kind{Key: setting.Key{
		Name: "changes", Help: "resolve when the text, or a page's content, differs from that of the first check", Takes: setting.Switch,
		Hint: "Menus, footers and “3 days ago” do not count. Choose a part to read only that.",
	}},
	Traits: Compares | Diff | AnyFile | MetByAnyPage,
	Offer:  "The page changes", Title: "A change on SITE",
	describe:  func(_ clause, of subject) string { return of.text + " changes" },
	judge:     judgeChanges,
	ifEmpty:   func(Baseline) Baseline { return textBaseline("", textDigest("")) },
	unchanged: "the text has not changed",
}

func judgeChanges(_ context.Context, p *input) (Result, error) {
	if p.Format == document.Binary {
		return p.fileChanges()
	}
	if p.Format == document.PDF {
		return p.pdfChanges()
	}
	if p.Format == document.JSON && p.Values == nil && p.Nodes == nil {
		// As values, the order of its keys does not count. What does not parse is compared as text.
		p.Values, _ = jq.Decode(p.Body)
	}
	if p.HasContent() {
		return p.contentChanges()
	}
	p.Attributes = markup.AllAttributes
	text, err := p.Text()
	if err != nil {
		return Result{}, err
	}
	text = prose.Seamless(text)
	now := textDigest(text)
	kept := now
	if p.IsXML() {
		kept = withAttributes + now
	}
	v := Result{Seen: p.Summary(text)}.with(p.old)
	if kept != p.old.Digest || p.old.Text == "" && p.old.Packed == "" {
		v.Baseline = textBaseline(text, kept)
	}
	if earlierWay := p.asBaselineRead(text); earlierWay != text {
		text, now = earlierWay, textDigest(earlierWay)
	}
	if v.Met, v.Why = p.differs(p.Name(), now); v.Met {
		before, known := p.old.KeptText()
		v.tell(prose.Diff(before, text), known)
	}
	return v, nil
}

func textDigest(text string) string { return digest(prose.SingleSpaced(prose.Seamless(text))) }

// differs compares a digest with the baseline's, and says so of what has this name.
func (p *input) differs(name, digest string) (met bool, why string) {
	switch strings.TrimPrefix(p.old.Digest, withAttributes) {
	case "":
		return false, firstCheck
	case digest:
		return false, name + " has not changed"
	}
	return true, name + " has changed"
}
