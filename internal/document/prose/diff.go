package prose

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/aymanbagabas/go-udiff/lcs"
)

const (
	// maxPassage is the most bytes of a line that is shown whole.
	maxPassage = 200
	// contextBytes is how much stands on each side of a change within a longer one.
	contextBytes = 40
)

// Change is one place where two texts differ.
type Change struct{ Removed, Added []string }

// Diff returns the lines or sentences that differ between two texts, and of long
// ones the stretches that do. The amount and the kind of space make no difference.
func Diff(before, after string) []Change {
	old, now := passages(before), passages(after)
	var changes []Change
	for _, d := range lcs.DiffLines(old, now) {
		removed, added := unshared(old[d.Start:d.End], now[d.ReplStart:d.ReplEnd])
		oldText, newText := strings.Join(removed, " "), strings.Join(added, " ")
		switch {
		case oldText == newText:
		case oldText != "" && newText != "" && (slices.ContainsFunc(removed, isLong) || slices.ContainsFunc(added, isLong)):
			changes = append(changes, wordChanges(oldText, newText)...)
		default:
			changes = append(changes, Change{removed, added})
		}
	}
	return changes
}

func isLong(passage string) bool { return len(passage) > maxPassage }

// passages cuts text into its lines, and the sentences or JSON members of long ones.
func passages(text string) (pieces []string) {
	for line := range strings.Lines(text) {
		if line = SingleSpaced(line); isLong(line) {
			line = strings.ReplaceAll(strings.ReplaceAll(line, ". ", ".\n"), `,"`, ",\n\"")
		}
		for piece := range strings.SplitSeq(line, "\n") {
			if piece != "" {
				pieces = append(pieces, piece)
			}
		}
	}
	return pieces
}

// unshared drops the passages that both sides have, unless that is all of them.
// After about a hundred edits, lcs calls everything between them changed.
func unshared(removed, added []string) (onlyRemoved, onlyAdded []string) {
	without := func(these, others []string) []string {
		count := map[string]int{}
		for _, passage := range others {
			count[passage]++
		}
		return slices.DeleteFunc(slices.Clone(these), func(passage string) bool {
			count[passage]--
			return count[passage] >= 0
		})
	}
	if onlyRemoved, onlyAdded = without(removed, added), without(added, removed); len(onlyRemoved)+len(onlyAdded) == 0 {
		return removed, added
	}
	return onlyRemoved, onlyAdded
}

// wordChanges returns each run of changed words, with what stands around it.
func wordChanges(before, after string) (changes []Change) {
	oldWords, oldAt := words(before)
	newWords, newAt := words(after)
	edits := lcs.DiffLines(oldWords, newWords)
	for i := 0; i < len(edits); i++ {
		d := edits[i]
		for ; i+1 < len(edits) && oldAt[edits[i+1].Start]-oldAt[d.End] < contextBytes && oldAt[edits[i+1].End]-oldAt[d.Start] < maxPassage/2; i++ {
			d.End, d.ReplEnd = edits[i+1].End, edits[i+1].ReplEnd
		}
		changes = append(changes, Change{
			[]string{stretch(before, oldAt[d.Start], oldAt[d.End])},
			[]string{stretch(after, newAt[d.ReplStart], newAt[d.ReplEnd])},
		})
	}
	return changes
}

// words cuts text at its spaces and punctuation, and gives where each piece starts, and then where the last ends.
// A very long word, or a script that is written without spaces, is cut too.
func words(text string) (pieces []string, at []int) {
	start := 0
	for i, r := range text {
		if end := i + utf8.RuneLen(r); !inWord(r) && !unicode.IsDigit(r) || end-start >= contextBytes || end >= len(text) {
			end = min(end, len(text))
			pieces, at = append(pieces, text[start:end]), append(at, start)
			start = end
		}
	}
	return pieces, append(at, len(text))
}

// stretch returns text[start:end] amid the words around it.
func stretch(text string, start, end int) string {
	from, to := runeStart(text, max(0, start-contextBytes)), runeStart(text, min(len(text), end+contextBytes))
	lead, trail := "", ""
	if from > 0 {
		lead, from = "…", from+1+strings.IndexByte(text[from:start], ' ')
	}
	if to < len(text) {
		if i := strings.LastIndexByte(text[end:to], ' '); i >= 0 {
			to = end + i
		}
		trail = "…"
	}
	return lead + text[from:to] + trail
}

// SingleSpaced returns text with one space between its words, and no other.
func SingleSpaced(text string) string {
	var b strings.Builder
	b.Grow(len(text))
	for word := range strings.FieldsSeq(text) {
		if b.Len() > 0 {
			b.WriteByte(' ')
		}
		b.WriteString(word)
	}
	return b.String()
}
