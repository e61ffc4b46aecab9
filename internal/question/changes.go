package question

import (
	"context"
	"fmt"
	"strings"

	"apollobar/internal/document"
	"apollobar/internal/document/jq"
	"apollobar/internal/document/markup"
	"apollobar/internal/document/prose"
	"apollobar/internal/files/setting"
)

const maxDiffLines = 12

var changesCondition = &Condition{
	Kind: Kind{Key: setting.Key{
		Name: "changes", Help: "resolve when the text differs from that of the first check", Takes: setting.Switch,
		Hint: "Choose the part to read, so that adverts and dates do not count.",
	}},
	Traits: Compares | Diff | AnyFile | MetByAnyPage,
	Offer:  "The page changes", Title: "A change on SITE",
	describe:  func(_ clause, of subject) string { return of.text + " changes" },
	judge:     judgeChanges,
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
		if v.Evidence = diff(before, text); !known {
			v.Evidence = "The earlier text was not kept. It now reads:\n" + v.Evidence
		}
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

func diff(before, after string) string {
	var lines []string
	count := 0
	for _, change := range prose.Diff(before, after) {
		count += len(change.Removed) + len(change.Added)
		// Neither side may crowd the other out.
		if len(change.Added) > 0 {
			change.Removed = change.Removed[:min(len(change.Removed), maxDiffLines/4)]
		}
		for _, line := range change.Removed {
			lines = append(lines, "- "+line)
		}
		for _, line := range change.Added {
			lines = append(lines, "+ "+line)
		}
	}
	return shortList(lines, count, "changed lines")
}

// shortList returns as many of the lines as fit in a message, and counts the rest of the total.
func shortList(lines []string, total int, noun string) string {
	shown, size := 0, 0
	for ; shown < min(len(lines), maxDiffLines); shown++ {
		if size += len([]rune(lines[shown])) + 1; size > maxEvidence-50 && shown > 0 {
			break
		}
	}
	text := strings.Join(lines[:shown], "\n")
	if total > shown {
		text += fmt.Sprintf("\n… and %d more %s", total-shown, noun)
	}
	return text
}
