package question

import (
	"context"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"

	"apollobar/internal/document"
	"apollobar/internal/document/jq"
	"apollobar/internal/document/prose"
)

const (
	maxDiffLines = 12
	maxDiffLine  = 200
)

var changesCondition = &Condition{
	About: About{Safe: true, Key: Key{
		Name: "changes", Help: "resolve when the text differs from that of the first check", Takes: Switch,
		Hint: "Choose the part to read, so that adverts and dates do not count.",
	}},
	Traits: Traits{Baseline: true, Diff: true, MetByAnyPage: true},
	Offer:  "The page changes", Title: "A change on SITE",
	describe:  func(_ Goal, of subject) string { return of.text + " changes" },
	judge:     judgeChanges,
	unchanged: "the text has not changed",
}

func judgeChanges(_ context.Context, p *input) (Verdict, error) {
	if p.Format == document.JSON && p.Values == nil && p.Nodes == nil {
		// As values, the order of its keys does not count. What does not parse is compared as text.
		p.Values, _ = jq.Decode(p.Body)
	}
	text, err := p.Text()
	if err != nil {
		return Verdict{}, err
	}
	if err := p.StandIn(text); err != nil {
		return Verdict{}, err
	}
	text = prose.Seamless(text)
	old, now := p.old, digest(document.SingleSpaced(text))
	v := Verdict{Seen: p.Summary(text), Why: p.Name() + " has not changed", Baseline: old}
	if now != old.Digest || old.Text == "" && old.Packed == "" {
		v.Baseline = textBaseline(text, now)
	}
	switch old.Digest {
	case now:
	case "":
		v.Why = "this first check sets the baseline"
	default:
		before, kept := old.keptText()
		v.Met, v.Why = true, p.Name()+" has changed"
		if v.Evidence = diff(slices.Collect(passages(before)), slices.Collect(passages(text))); !kept {
			v.Evidence = "The earlier text was not kept. It now reads:\n" + v.Evidence
		}
	}
	return v, nil
}

// passages cuts text into the pieces that a diff shows: its lines, and the sentences or JSON members of long ones.
func passages(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for line := range strings.Lines(text) {
			if line = document.SingleSpaced(line); len(line) > maxDiffLine {
				line = strings.ReplaceAll(strings.ReplaceAll(line, ". ", ".\n"), `,"`, ",\n\"")
			}
			for piece := range strings.SplitSeq(line, "\n") {
				if piece != "" && !yield(piece) {
					return
				}
			}
		}
	}
}

func diff(before, after []string) string {
	var lines []string
	count := 0
	for _, d := range lcs.DiffLines(before, after) {
		removed, added := before[d.Start:d.End], after[d.ReplStart:d.ReplEnd]
		count += len(removed) + len(added)
		// Neither side may crowd the other out.
		removed, added = removed[:min(len(removed), maxDiffLines/2)], added[:min(len(added), maxDiffLines)]
		for i, line := range removed {
			lines = append(lines, "- "+focus(line, added, i))
		}
		for i, line := range added {
			lines = append(lines, "+ "+focus(line, removed, i))
		}
	}
	return shortList(lines, count, "changed lines")
}

// focus shortens line to the stretch where it first differs from the one at its place on the other side.
func focus(line string, others []string, i int) string {
	if len(line) <= maxDiffLine || i >= len(others) {
		return prose.Start(line, maxDiffLine)
	}
	same := 0
	for same < min(len(line)-1, len(others[i])) && line[same] == others[i][same] {
		same++
	}
	return prose.Sentence(line, same, same, maxDiffLine)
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
