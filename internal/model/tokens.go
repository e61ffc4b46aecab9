package model

import (
	"math/bits"
	"unicode"
	"unicode/utf8"
)

// tokens is a high estimate of text's length to a model, whose vocabulary is unknown.
// Where it is still too low the server objects, or wasCut does.
func tokens(text string) int {
	thirds := 0
	for _, r := range text {
		switch {
		case r >= utf8.RuneSelf:
			thirds += 3 * (utf8.RuneLen(r) - 1)
		case r == ' ', unicode.IsLetter(r):
			thirds++
		default:
			thirds += 3
		}
	}
	return (thirds + 2) / 3
}

// wasCut reports whether a server that read so many tokens of p seems to have dropped the
// rest: it read too few for the text, or just as many as a context usually holds.
func wasCut(p prompt, read, context int) bool {
	const (
		// Under this the number is no count at all, since no context is so small.
		fewest = 128
		// A server keeps a few tokens for itself.
		slack = 8
		// No language averages more letters to a token.
		lettersPerToken = 7
	)
	letters := 0
	for _, r := range p.String() {
		if isWordy(r) {
			letters++
		}
	}
	fills := func(size int) bool { return size-slack <= read && read <= size+slack }
	powerOfTwo := 1 << (bits.Len(uint(max(read, 0)+slack)) - 1)
	return read >= fewest && (read < letters/lettersPerToken || fills(context) || powerOfTwo >= minContext && fills(powerOfTwo))
}
