package markup

import (
	"strings"

	"apollobar/internal/plain"
)

// blanked returns an expression in CSS or XPath with underscores for all that is inside its
// brackets and quotes, so that what divides it can be found, at the same offsets, by a plain search.
func blanked(expression string) string {
	text, depth, quote := []byte(expression), 0, byte(0)
	for i, c := range text {
		inside := depth > 0 || quote != 0
		switch {
		case c == quote:
			quote = 0
		case quote != 0:
		case c == '"', c == '\'':
			quote = c
		case c == '(', c == '[':
			depth++
		case c == ')', c == ']':
			depth--
			inside = depth > 0
		}
		if inside {
			text[i] = '_'
		}
	}
	return string(text)
}

var cssEscape = plain.Pattern(`(?s)\\[0-9a-fA-F]{1,6}\s?|\\.`)

// blankedCSS also blanks escapes, which XPath does not have.
func blankedCSS(selector string) string {
	return blanked(cssEscape().ReplaceAllStringFunc(selector, func(escape string) string { return strings.Repeat("_", len(escape)) }))
}

// divide cuts an expression wherever its blanked form has the separator.
func divide(expression, blank, separator string) (parts []string) {
	for part := range strings.SplitSeq(blank, separator) {
		parts = append(parts, expression[:len(part)])
		expression = expression[min(len(expression), len(part)+len(separator)):]
	}
	return parts
}
