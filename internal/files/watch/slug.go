package watch

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// slugLength leaves room in an id for the number that makes it free.
const slugLength = 40

// Slug makes an id of the first words of text, or is empty.
func Slug(text string) string {
	text = strings.Map(func(r rune) rune {
		switch {
		case r == '\'' || r == '’' || unicode.IsMark(r):
			return -1
		case unicode.IsLetter(r) || unicode.IsDigit(r):
			return unicode.ToLower(r)
		}
		return ' '
	}, text)
	id := ""
	for word := range strings.FieldsSeq(text) {
		switch letters := []rune(word); {
		case id == "":
			id = string(letters[:min(len(letters), slugLength)])
		case utf8.RuneCountInString(id)+len(letters) >= slugLength:
			return id
		default:
			id += "-" + word
		}
	}
	return id
}
