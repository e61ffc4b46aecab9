package plain

import "strconv"

// Cite is a typed value as an error may quote it.
func Cite(value string) string {
	const searched, kept = 4096, 40
	return strconv.Quote(Line(Redact(value[:min(len(value), searched)]), kept))
}
