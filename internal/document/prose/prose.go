// Package prose finds phrases in text the way a reader does.
package prose

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"apollobar/internal/plain"
)

// Seam marks where two elements touch with no space between them. Only a style
// sheet knows whether a reader sees a gap there, so it counts as either.
const Seam = '\u2063'

// Invisible reports whether r leaves no trace on the screen. The joiners are
// not among them, since they shape emoji and several scripts.
func Invisible(r rune) bool {
	return r >= '\u00ad' && r != '\u200c' && r != '\u200d' && unicode.Is(unicode.Cf, r)
}

// Clean returns plain text without what a reader cannot see, and with one
// spelling for each accented letter and for the space.
func Clean(text string) string {
	return norm.NFC.String(strings.TrimSpace(strings.Map(func(r rune) rune {
		switch {
		case Invisible(r):
			return -1
		case r >= utf8.RuneSelf && unicode.IsSpace(r):
			return ' '
		}
		return r
	}, plain.Text(text))))
}

// Seamless returns text without its seams.
func Seamless(text string) string { return strings.ReplaceAll(text, string(Seam), "") }

// Start returns the start of text, on one line of at most limit characters.
func Start(text string, limit int) string {
	// The margin is for long characters and for spaces that collapse.
	if most := 16 * limit; len(text) > most {
		text = text[:runeStart(text, most)] + "…"
	}
	return plain.Line(Seamless(text), limit)
}

// List joins the first few items on one line, and counts the rest.
func List(items []string, most int) string {
	line := Start(strings.Join(items[:min(len(items), most)], ", "), 300)
	if len(items) > most {
		return fmt.Sprintf("%s and %d more", line, len(items)-most)
	}
	return line
}

// Sentence returns the sentence around text[start:end], on one line of at most
// limit characters that shows the start of that span.
func Sentence(text string, start, end, limit int) string {
	from := runeStart(text, max(0, start-limit/3))
	lead := "…"
	if from == 0 {
		lead = ""
	}
	for _, stop := range sentenceStops {
		if i := strings.LastIndex(text[from:start], stop); i >= 0 {
			from, lead = from+i+len(stop), ""
		}
	}
	to := len(text)
	// The span may itself end with its sentence's full stop.
	last := runeStart(text, max(start, end-1))
	for _, stop := range sentenceStops {
		if i := strings.Index(text[last:to], stop); i >= 0 {
			to = last + i + len(stop)
		}
	}
	before, atSeam := strings.CutSuffix(text[from:start], string(Seam))
	if r, _ := utf8.DecodeLastRuneInString(before); atSeam && (unicode.IsLetter(r) || unicode.IsDigit(r)) {
		before += " " // the span starts a word, so the seam is a gap
	}
	return Start(lead+before+text[start:to], limit)
}

var sentenceStops = [...]string{"\n", ". ", "! ", "? ", "。"}

func runeStart(text string, i int) int {
	for i > 0 && i < len(text) && !utf8.RuneStart(text[i]) {
		i--
	}
	return i
}

// Words returns the runs of letters and digits in text, in lower case.
func Words(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}
