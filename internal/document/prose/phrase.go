package prose

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Phrase is something to look for, whatever its case, spacing and typography.
type Phrase struct{ folded }

// NewPhrase returns the phrase, and false if it has nothing that a reader could see.
func NewPhrase(typed string) (Phrase, bool) {
	p := Phrase{fold(Clean(typed))}
	return p, p.text != ""
}

// Find returns the first span of text that surely is the phrase: it starts at
// the start of a word, breaks its words alike, and is no part of a longer number.
func (p Phrase) Find(text string) (start, end int, found bool) {
	return p.find(text, func(a, b rune) bool { return bothDigits(a, b) || inWord(a) && inWord(b) })
}

// Trace is Find for text that may be the phrase: how letters form words does not count.
func (p Phrase) Trace(text string) (start, end int, found bool) {
	return p.find(text, bothDigits)
}

// find takes a test for neighbours between which a gap makes a difference.
func (p Phrase) find(text string, bound func(a, b rune) bool) (start, end int, found bool) {
	f := fold(text)
	for from := 0; from < len(f.text); {
		i := strings.Index(f.text[from:], p.text)
		if i < 0 {
			break
		}
		at := from + i
		if p.standsAt(f, at, bound) {
			start, end = unfold(text, at, at+len(p.text))
			return start, end, true
		}
		from = at + 1
	}
	return 0, 0, false
}

func (p Phrase) standsAt(f folded, at int, bound func(a, b rune) bool) bool {
	previous, _ := utf8.DecodeLastRuneInString(f.text[:at])
	for i, r := range p.text {
		want, got := p.gaps[i], f.gaps[at+i]
		if i == 0 {
			want = spaced
		}
		if want != got && want != either && got != either && bound(previous, r) {
			return false
		}
		previous = r
	}
	end := at + len(p.text)
	if next, _ := utf8.DecodeRuneInString(f.text[end:]); end < len(f.text) && f.gaps[end] == joined {
		// An accent, or the end of a Hangul syllable, belongs to the character before it.
		if bothDigits(previous, next) || !norm.NFC.PropertiesString(f.text[end:]).BoundaryBefore() {
			return false
		}
	}
	// "5" is not in "0.5", nor "1" in "1,299".
	return !f.has(at-2, "0.0") && !f.has(at-2, "0,0") && !f.has(end-1, "0,000")
}

// has reports whether shape, in which 0 is any digit, stands at offset at with no gap inside it.
func (f folded) has(at int, shape string) bool {
	if at < 0 || at+len(shape) > len(f.text) {
		return false
	}
	for i := range len(shape) {
		c := f.text[at+i]
		if '0' <= c && c <= '9' {
			c = '0'
		}
		if c != shape[i] || i > 0 && f.gaps[at+i] != joined {
			return false
		}
	}
	return true
}

func bothDigits(a, b rune) bool { return unicode.IsDigit(a) && unicode.IsDigit(b) }

// inWord reports whether r is a letter or an accent of a script in which spaces set off every word.
func inWord(r rune) bool {
	return '\u0300' <= r && r <= '\u036f' ||
		unicode.IsLetter(r) && unicode.In(r, unicode.Latin, unicode.Cyrillic, unicode.Greek)
}
