package document

import (
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"

	"apollobar/internal/document/prose"
	"apollobar/internal/plain"
	"apollobar/internal/problem"
)

// withBadBytesApart replaces each byte that is not UTF-8, and keeps its value in an
// unseen variation selector, so that one unreadable word still differs from another.
func withBadBytesApart(text string) string {
	const firstSelector = 0xE0100
	var b strings.Builder
	for i, r := range text {
		if b.WriteRune(r); r == utf8.RuneError {
			b.WriteRune(firstSelector + rune(text[i]-utf8.RuneSelf))
		}
	}
	return b.String()
}

var phrasePiece = plain.Pattern(`[^\x00-\x7f]+|\s+|.`)

// Garbles returns an error if a phrase that is not in text may be there in bytes that could not be decoded.
func (d *Document) Garbles(typed, text string) error {
	if !d.undecodable || !strings.ContainsRune(text, utf8.RuneError) {
		return nil
	}
	const bad = `\x{FFFD}\p{Mn}?`
	pattern, err := regexp.Compile("(?i)" + phrasePiece().ReplaceAllStringFunc(prose.Clean(typed), func(piece string) string {
		switch {
		case strings.TrimSpace(piece) == "":
			return `(?:\s|` + bad + `)*`
		case piece[0] >= utf8.RuneSelf:
			// Some encodings spell a character partly in ASCII, and a run of bad bytes may have become one mark.
			least := 1
			if d.OnceMisread {
				least = min((utf8.RuneCountInString(piece)+1)/2, 10)
			}
			return fmt.Sprintf(`(?:%s|(?:\S{0,2}%s){%d,}\S?)`, piece, bad, least)
		case strings.ContainsAny(piece, `'"-`):
			return `(?:` + piece + `|` + bad + `)`
		}
		return regexp.QuoteMeta(piece)
	}))
	if err != nil {
		return nil //nolint:nilerr // only a phrase of many kilobytes is too much for a pattern
	}
	for _, found := range pattern.FindAllString(prose.Seamless(text), 100) {
		if strings.ContainsRune(found, utf8.RuneError) {
			return problem.Errorf("undecodable", "%s has bytes that are not UTF-8 and names no other encoding, so %s may be %s; "+
				"use a phrase in plain ASCII, or convert it, as in {run: curl -fsS URL | iconv -f latin1 -t utf-8}", d.Name(), Quote(found), Quote(typed))
		}
	}
	return nil
}
