package question

import (
	"slices"
	"strings"
	"unicode"

	"apollobar/internal/plain"
)

// compareNames reports whether the names of two pages at an address have much in common, and whether they may well name one thing.
func compareNames(a, b, address string) (shared, alike bool) {
	a, b = withoutSite(strings.ToLower(a), strings.ToLower(b), address)
	was, now := wordsOfName(a), wordsOfName(b)
	lost, gained := wordsNotIn(was, b), wordsNotIn(now, a)
	common, fewest := max(len(was)-len(lost), len(now)-len(gained)), min(len(was), len(now))
	switch {
	case common == 0:
		return false, false
	case len(lost) == 0:
		return true, true
	case len(gained) == 0: // a single word of a long name is its category
		return true, len(now) > 1 || len(was) <= 2 || slices.Contains(betweenParts().Split(a, -1), b)
	}
	otherModel := slices.ContainsFunc(lost, hasFigure) && slices.ContainsFunc(gained, hasFigure)
	return 3*common > fewest, 4*common >= 3*fewest && !otherModel
}

var betweenParts = plain.Pattern(` [|·•»–—-] |:+ |｜`)

// withoutSite leaves out the site's name: a part that both have, first or last, unless the address ends with it, as it does with the page's own.
func withoutSite(a, b, address string) (string, string) {
	_, path, _ := strings.Cut(address, "/")
	step := path[strings.LastIndexByte(path, '/')+1:]
	as, bs := betweenParts().Split(a, -1), betweenParts().Split(b, -1)
	for _, part := range as {
		if words := wordsOfName(part); slices.Contains(bs, part) && 2*len(wordsNotIn(words, step)) <= len(words) && len(words) > 0 {
			return part, part
		}
	}
	own := func(parts, others []string) []string {
		return slices.DeleteFunc(slices.Clone(parts), func(part string) bool { return slices.Contains(others, part) })
	}
	switch ownA, ownB := own(as, bs), own(bs, as); {
	case len(ownA) > 0 && len(ownB) > 0:
		return ownA[0], ownB[0]
	case strings.HasSuffix(a, " | "+b): // only the site's name is left
		return as[0], b
	}
	return a, b
}

// wordsOfName has each word once.
func wordsOfName(name string) []string {
	words := strings.FieldsFunc(name, func(r rune) bool { return !unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark) })
	slices.Sort(words)
	return slices.Compact(words)
}

// wordsNotIn also looks within the words of a script that sets no spaces between them.
func wordsNotIn(words []string, name string) []string {
	others := wordsOfName(name)
	return slices.DeleteFunc(slices.Clone(words), func(word string) bool {
		unspaced := strings.ContainsFunc(word, func(r rune) bool {
			return unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai)
		})
		return slices.Contains(others, word) || unspaced && strings.Contains(name, word)
	})
}

func hasFigure(word string) bool { return strings.ContainsFunc(word, unicode.IsDigit) }
