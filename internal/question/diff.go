package question

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"apollobar/internal/document/prose"
)

const (
	maxDiffLines = 12
	howToRead    = "\nAll of it is on the watch's page, and in `apollo-watch show`."
)

// tell gives r the changes as its news. Without an earlier text, they are all of the present one.
func (r *Result) tell(changes []prose.Change, earlierKept bool) {
	lead := ""
	if !earlierKept {
		lead = "The earlier text was not kept. It now reads:\n"
	}
	lines := diffLines(changes)
	r.Evidence = lead + shortDiff(changes, maxEvidence-len(lead)-len(howToRead))
	if whole := lead + fitted(lines, len(lines), "changed lines", maxWhole); whole != r.Evidence {
		r.Evidence, r.Whole = r.Evidence+howToRead, whole
	}
}

func diffLines(changes []prose.Change) (lines []string) {
	for _, change := range changes {
		for _, line := range change.Removed {
			lines = append(lines, "- "+line)
		}
		for _, line := range change.Added {
			lines = append(lines, "+ "+line)
		}
	}
	return lines
}

// shortDiff has at most room characters. If it must be cut, changes of words come before counters that moved.
func shortDiff(changes []prose.Change, room int) string {
	lines := diffLines(changes)
	total := len(lines)
	if total > maxDiffLines || utf8.RuneCountInString(strings.Join(lines, "\n")) > room-roomToCount {
		lines = diffLines(wordsFirst(changes))
	}
	lines = lines[:min(len(lines), maxDiffLines)]
	for i, line := range lines {
		lines[i] = prose.Start(line, len("+ ")+maxSeen)
	}
	return fitted(lines, total, "changed lines", room)
}

// wordsFirst moves to the end each pair of lines that differ only in their figures.
func wordsFirst(changes []prose.Change) []prose.Change {
	var words, counters []prose.Change
	for _, change := range changes {
		was := map[string][]int{}
		for i, line := range change.Removed {
			shape := withoutFigures(line)
			was[shape] = append(was[shape], i)
		}
		rest := prose.Change{Removed: slices.Clone(change.Removed)}
		for _, line := range change.Added {
			if shape := withoutFigures(line); len(was[shape]) == 0 {
				rest.Added = append(rest.Added, line)
			} else {
				i := was[shape][0]
				counters = append(counters, prose.Change{Removed: []string{rest.Removed[i]}, Added: []string{line}})
				was[shape], rest.Removed[i] = was[shape][1:], ""
			}
		}
		// Neither side may crowd the other out.
		if rest.Removed = slices.DeleteFunc(rest.Removed, func(line string) bool { return line == "" }); len(rest.Added) > 0 {
			rest.Removed = rest.Removed[:min(len(rest.Removed), maxDiffLines/4)]
		}
		words = append(words, rest)
	}
	return append(words, counters...)
}

func withoutFigures(line string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsDigit(r) || r == '.' || r == ',' {
			return -1
		}
		return r
	}, line)
}

// shortList returns as many of the lines as fit in a message, and counts the rest of the total.
func shortList(lines []string, total int, noun string) string {
	return fitted(lines[:min(len(lines), maxDiffLines)], total, noun, maxEvidence)
}

// roomToCount is kept for the line that counts what was cut.
const roomToCount = 50

// fitted returns as many of the lines as fit in room characters, and counts the rest of the total.
func fitted(lines []string, total int, noun string, room int) string {
	shown, size := 0, 0
	for ; shown < len(lines); shown++ {
		if size += utf8.RuneCountInString(lines[shown]) + 1; size > room-roomToCount && shown > 0 {
			break
		}
	}
	text := strings.Join(lines[:shown], "\n")
	if total > shown {
		text += fmt.Sprintf("\n… and %d more %s", total-shown, noun)
	}
	return text
}
