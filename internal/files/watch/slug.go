package watch

import (
	"net/url"
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"apollobar/internal/plain"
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

// readableStep is a step of a path in words and short numbers, as no token is.
var readableStep = plain.Pattern(`^(?:(?:\p{Lu}?\p{Ll}{1,14}(?:\p{Lu}\p{Ll}{2,14}){0,2}|\p{Lu}{1,6}|\p{Lo}{1,12})\d{0,4}|\d{1,6})$`)

// AddressWords are the site and at most so many last steps of the path, never a token, the credentials or the query.
func AddressWords(address string, most int) string {
	u, err := url.Parse(address)
	if err != nil || u.Hostname() == "" {
		return ""
	}
	steps := slices.DeleteFunc(strings.Split(strings.TrimSuffix(u.Path, path.Ext(u.Path)), "/"), func(step string) bool {
		words := strings.FieldsFunc(step, func(r rune) bool { return strings.ContainsRune("-_.+~ ", r) })
		return len(words) == 0 || slices.ContainsFunc(words, func(word string) bool { return !readableStep().MatchString(word) })
	})
	return strings.Join(append([]string{strings.TrimPrefix(u.Hostname(), "www.")}, steps[max(0, len(steps)-most):]...), "/")
}
