package quickhtml

import (
	"strings"

	"golang.org/x/net/html"
)

// unescape decodes the character references in text or in an attribute's value.
func unescape(text string, inAttribute bool) string {
	at := strings.IndexByte(text, '&')
	if at < 0 {
		return text
	}
	var b strings.Builder
	b.Grow(len(text))
	for ; at >= 0; at = strings.IndexByte(text, '&') {
		end := at + 1
		for end < len(text) && (isLetter(text[end]) || '0' <= text[end] && text[end] <= '9' || text[end] == '#' && end == at+1) {
			end++
		}
		if end < len(text) && text[end] == ';' {
			end++
		}
		b.WriteString(text[:at])
		b.WriteString(decode(text[at:end], text[end:], inAttribute))
		text = text[end:]
	}
	b.WriteString(text)
	return b.String()
}

// decode returns what one reference stands for.
func decode(reference, after string, inAttribute bool) string {
	switch reference { // nine in ten
	case "&amp;":
		return "&"
	case "&quot;":
		return `"`
	}
	if !inAttribute || strings.HasPrefix(reference, "&#") {
		return html.UnescapeString(reference)
	}
	// For the sake of addresses, &copy=1 stays as it is, and so does &copyright.
	last := reference[len(reference)-1]
	if last != ';' && strings.HasPrefix(after, "=") {
		return reference
	}
	if decoded := html.UnescapeString(reference); len(decoded) == 1 || decoded[len(decoded)-1] != last {
		return decoded
	}
	return reference
}
