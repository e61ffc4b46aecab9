package dashboard

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"apollobar/internal/document/prose"
)

// line is one of a piece of evidence. In a diff its Change is "added", "removed" or empty.
type line struct{ Change, Text string }

func linesOf(body string, diff bool) (lines []line) {
	for text := range strings.Lines(strings.TrimSpace(body)) {
		l := line{Text: strings.TrimSuffix(text, "\n")}
		if rest, ok := strings.CutPrefix(l.Text, "+"); ok && diff {
			l = line{"added", strings.TrimSpace(rest)}
		} else if rest, ok := strings.CutPrefix(l.Text, "-"); ok && diff {
			l = line{"removed", strings.TrimSpace(rest)}
		}
		lines = append(lines, l)
	}
	return lines
}

// changesOf takes each run of removed lines with the added ones that follow it.
func changesOf(diff []line) (changes []prose.Change) {
	for _, l := range diff {
		if l.Change == "" {
			continue
		}
		if changes == nil || l.Change == "removed" && changes[len(changes)-1].Added != nil {
			changes = append(changes, prose.Change{})
		}
		if last := &changes[len(changes)-1]; l.Change == "removed" {
			last.Removed = append(last.Removed, l.Text)
		} else {
			last.Added = append(last.Added, l.Text)
		}
	}
	return changes
}

// successors returns what each removed line became, or "": the added one that differs
// only in its figures or, if as many of each are left over, the one in its place.
func successors(c prose.Change) []string {
	words := func(text string) string {
		return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsSymbol(r) }), " ")
	}
	alike := map[string][]int{}
	for i, added := range c.Added {
		alike[words(added)] = append(alike[words(added)], i)
	}
	became, spare := make([]string, len(c.Removed)), slices.Clone(c.Added)
	for i, removed := range c.Removed {
		if key := words(removed); len(alike[key]) > 0 {
			at := alike[key][0]
			became[i], spare[at], alike[key] = spare[at], "", alike[key][1:]
		}
	}
	if len(c.Removed) == len(c.Added) {
		spare = slices.DeleteFunc(spare, func(added string) bool { return added == "" })
		for i := range became {
			if became[i] == "" && len(spare) > 0 {
				became[i], spare = spare[0], spare[1:]
			}
		}
	}
	return became
}

// followed returns what the changes made of a line, which may be nothing new.
func followed(text string, changes []prose.Change) string {
	for _, c := range changes {
		if i := slices.Index(c.Removed, text); i >= 0 {
			return cmp.Or(successors(c)[i], text)
		}
	}
	return text
}
