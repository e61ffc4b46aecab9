// Package plain makes text from a page, a command or a person safe to show.
package plain

import (
	"fmt"
	"net/url"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rivo/uniseg"
)

const ellipsis = "…"

var terminalEscape = Pattern(`\x1b(\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(\x07|\x1b\\)|[ -/]*[0-~])`)

// Text returns s as valid UTF-8 without terminal escapes, direction overrides
// or control characters other than newline and tab.
func Text(s string) string {
	if strings.Contains(s, "\x1b") {
		s = terminalEscape().ReplaceAllString(s, "")
	}
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\n', r == '\t':
			return r
		case r == '\r':
			return '\n'
		case steers(r):
			return -1
		}
		return r
	}, strings.ReplaceAll(s, "\r\n", "\n"))
}

// steers reports whether r is a control character or overrides the direction of text.
func steers(r rune) bool {
	return unicode.IsControl(r) || '\u202a' <= r && r <= '\u202e' || '\u2066' <= r && r <= '\u2069'
}

// JSON escapes what Text would drop and package json leaves as it is.
func JSON(encoded []byte) []byte {
	safe := make([]byte, 0, len(encoded))
	for _, r := range string(encoded) {
		if r > '~' && steers(r) {
			safe = fmt.Appendf(safe, `\u%04x`, r)
		} else {
			safe = utf8.AppendRune(safe, r)
		}
	}
	return safe
}

// Line returns Text(s) on one line of at most limit characters.
func Line(s string, limit int) string {
	return Shorten(strings.Join(strings.Fields(Text(s)), " "), limit)
}

// Shorten cuts s to at most limit code points, ellipsis included, and never
// inside what a reader sees as one character.
func Shorten(s string, limit int) string {
	if len(s) <= limit {
		return s
	}
	if limit <= 0 {
		return ""
	}
	count, cut, state := 0, 0, -1
	for rest := s; rest != ""; {
		var cluster string
		cluster, rest, _, state = uniseg.FirstGraphemeClusterInString(rest, state)
		count += utf8.RuneCountInString(cluster)
		if count > limit {
			return s[:cut] + ellipsis
		}
		if count < limit {
			cut += len(cluster)
		}
	}
	return s
}

// IsWebLink reports whether link is an http or https address, the only kinds
// that are ever opened or made clickable.
func IsWebLink(link string) bool {
	u, err := url.Parse(link)
	return err == nil && (u.Scheme == "http" || u.Scheme == "https") && u.Host != ""
}

// LastLine is what follows the last line break, where a program says why it failed.
func LastLine(s string) string { return s[strings.LastIndexByte(s, '\n')+1:] }
