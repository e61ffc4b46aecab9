package number

import (
	"regexp"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/width"

	"apollobar/internal/document/date"
	"apollobar/internal/document/prose"
)

const (
	seam         = string(prose.Seam)
	superscripts = "⁰¹²³⁴⁵⁶⁷⁸⁹"
)

// notAmounts matches dates, times and telephone numbers.
var notAmounts = sync.OnceValue(func() *regexp.Regexp {
	month := date.EnglishMonth() + `\.?`
	const day, year = `[0-3]?\d(?:st|nd|rd|th)?\b`, `(?:19|20)\d\d\b`
	return regexp.MustCompile(`\b(?:` + strings.Join([]string{
		`(?:\d{4}-\d\d-\d\dT)?\d\d?:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[+-]\d\d:\d\d)?`,
		`\d+(?:-\d+){2,}`,
		`\d{3}\) ?\d{3}-\d{4}`,
		`\d\d?/\d\d?/\d{2,4}\b|\d{4}/\d\d?/\d\d?\b`,
		`\d\d?\.\d\d?\.` + year,
		month + `(?:,? ` + year + `| ` + day + `(?:,? ` + year + `)?)`,
		day + `\.? ` + month + `(?:,? ` + year + `)?`,
	}, "|") + `)`)
})

// oddMarks matches the decimal marks of Swedish and of older British prices.
var oddMarks = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(\d):(\d\d ?(?:kr|SEK))|(\d)·(\d\d\b)`) })

// looseMarks matches a mark of thousands with a space beside it, as markup that has an element to a line leaves it.
// The Japanese comma, typed in its place, is taken with it.
var looseMarks = sync.OnceValue(func() (p struct{ before, after *regexp.Regexp }) {
	p.before = regexp.MustCompile(`(\d)(?: ([.,]) |、)(\d{3}\b)`)
	// This is also how a list is written, so it may be one number or two.
	p.after = regexp.MustCompile(`((?:^|[^\d.,])\d\d?)[.,] (\d{3}\b)`)
	return p
})

// normalize returns text with ASCII digits and marks, single spaces, no dates,
// and a seam only between two digits.
func normalize(text string) string {
	var b strings.Builder
	var last rune
	for i, r := range text {
		r = plainRune(r)
		if r == prose.Seam {
			next, _ := utf8.DecodeRuneInString(text[min(len(text), i+len(seam)):])
			switch {
			case unicode.IsLetter(last) && (unicode.IsLetter(next) || unicode.IsDigit(next)):
				r = ' '
			case !unicode.IsDigit(last) || !unicode.IsDigit(next):
				continue
			}
		}
		if r != ' ' || last != ' ' {
			b.WriteRune(r)
		}
		last = r
	}
	text = withoutDates(oddMarks().ReplaceAllString(withoutMyriads(b.String()), "$1$3.$2$4"))
	return looseMarks().after.ReplaceAllString(looseMarks().before.ReplaceAllString(text, "$1$2$3"), "$1"+seam+"$2")
}

func withoutDates(text string) string {
	var b strings.Builder
	kept := 0
	for _, span := range notAmounts().FindAllStringIndex(text, -1) {
		if !partOfAmount(text[:span[0]], text[span[1]:]) {
			b.WriteString(text[kept:span[0]] + "\n")
			kept = span[1]
		}
	}
	return b.String() + text[kept:]
}

// partOfAmount reports whether what looks like a date shares digits with an amount, as in "$19 May 4" and "May 4.99".
func partOfAmount(before, after string) bool {
	previous, _ := utf8.DecodeLastRuneInString(before)
	return unicode.Is(unicode.Sc, previous) ||
		len(before) > 1 && isMark(before[len(before)-1]) && isDigit(before[len(before)-2]) ||
		len(after) > 1 && isMark(after[0]) && isDigit(after[1])
}

func plainRune(r rune) rune {
	switch {
	case r == '\t':
		// A column is not a group of thousands.
		return '\n'
	case r < utf8.RuneSelf, r == prose.Seam:
		return r
	case r == utf8.RuneError:
		// It may have been a no-break space.
		return prose.Seam
	case unicode.IsDigit(r):
		// Unicode keeps each script's digits in a run from 0 to 9, and some runs touch.
		first := r
		for unicode.IsDigit(first - 1) {
			first--
		}
		return '0' + (r-first)%10
	case unicode.IsSpace(r):
		return ' '
	case strings.ContainsRune("’‘ʼ´٬", r):
		return '\''
	case r == '٫':
		return '.'
	case r == '٪':
		return '%'
	case strings.ContainsRune("−‐‑‒–", r):
		return '-'
	}
	if narrow := width.LookupRune(r).Folded(); narrow != 0 {
		return narrow
	}
	return r
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }
func isMark(c byte) bool  { return c == '.' || c == ',' }
