package prose

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// gap is what stands before a character.
type gap uint8

const (
	joined gap = iota
	either     // a seam, or a hyphen between letters
	spaced
)

// folded is text with its case, typography and spacing taken out.
type folded struct {
	text string
	gaps []gap // one for each byte of text
}

func fold(text string) folded {
	var b strings.Builder
	b.Grow(len(text))
	gaps := make([]gap, 0, len(text))
	eachFolded(text, func(r rune, before gap, _, _ int) bool {
		b.WriteRune(r)
		gaps = append(gaps, before)
		for len(gaps) < b.Len() {
			gaps = append(gaps, joined)
		}
		return true
	})
	return folded{b.String(), gaps}
}

// unfold returns the span of text that gave the bytes from start to end of fold(text).
func unfold(text string, start, end int) (from, to int) {
	at := 0
	eachFolded(text, func(r rune, _ gap, sourceStart, sourceEnd int) bool {
		if at <= start {
			from = sourceStart
		}
		at, to = at+utf8.RuneLen(r), sourceEnd
		return at < end
	})
	return from, to
}

// eachFolded yields each character that counts in text, which is in NFC, with the span that it came from.
func eachFolded(text string, yield func(r rune, before gap, start, end int) bool) {
	caser := cases.Fold()
	spellings := map[rune]string{}
	before, last := joined, rune(0)
	for start := 0; start < len(text); {
		source, size := utf8.DecodeRuneInString(text[start:])
		end := start + size
		spelling := text[start:end]
		if source >= utf8.RuneSelf {
			var known bool
			if spelling, known = spellings[source]; !known {
				spelling = respell(source, caser)
				spellings[source] = spelling
			}
		}
		for _, r := range spelling {
			switch {
			case r == Seam, r == '-' && before == joined && unicode.IsLetter(last) && startsWithLetter(text[end:]):
				before = max(before, either)
			case unicode.IsSpace(r):
				before = spaced
			default:
				if 'A' <= r && r <= 'Z' {
					r += 'a' - 'A'
				}
				if !yield(r, before, start, end) {
					return
				}
				before, last = joined, r
			}
		}
		start = end
	}
}

// respell returns the plainest spelling of a character outside ASCII.
func respell(r rune, caser cases.Caser) string {
	switch {
	case r == Seam, strings.ContainsRune("™®©℠", r):
		return string(Seam)
	case unicode.In(r, unicode.Cf, unicode.Variation_Selector), r == 'ـ':
		return ""
	case strings.ContainsRune("‘’‚‛′ʼ´‹›", r):
		return "'"
	case strings.ContainsRune("“”„‟″«»", r):
		return `"`
	case unicode.Is(unicode.Pd, r), r == '−':
		return "-"
	case r == 'İ', r == 'ı':
		return "i"
	case r == 'œ', r == 'Œ':
		return "oe"
	case r == 'æ', r == 'Æ':
		return "ae"
	}
	// Decomposed, because a half-width kana and its mark are folded one at a time.
	spelling := norm.NFKD.String(caser.String(norm.NFKD.String(string(r))))
	if len(spelling) > 3*utf8.RuneLen(r) {
		// A sign that stands for a whole phrase is kept, so that no text grows much.
		return string(r)
	}
	if unicode.Is(unicode.No, r) {
		// A footnote mark or a fraction is no part of the number before it.
		return string(Seam) + spelling
	}
	return spelling
}

func startsWithLetter(text string) bool {
	r, _ := utf8.DecodeRuneInString(text)
	return unicode.IsLetter(r)
}
