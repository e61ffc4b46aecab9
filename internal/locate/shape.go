package locate

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"apollobar/internal/document/date"
	"apollobar/internal/plain"
)

var (
	token = plain.Pattern(`\d+(?:[.,:/-]\d+)*|[\pL\pM]+|\s+|.`)
	// calendar has the words, beside the months, that come and go with the numbers of a date or a time.
	calendar = plain.Pattern(`(?i)^(?:(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?|today|yesterday|ago|st|nd|rd|th|am|pm|(?:sec|second|min|minute|hour|day|week|month|year)s?)$`)
	// dayMonthYear finds a month's name, and a day's before it, in any language.
	dayMonthYear = plain.Pattern(`(?:^\pL+\.?, )?\b\d\d?\.? (?:de )?\pL+\.? (?:de )?\d{4}\b`)
	beforeColon  = plain.Pattern(`^\pL[^\d:]{1,60}:`)
)

// shape is what stays of a line when its figures and its date change.
type shape struct {
	// pattern is a regular expression for all of the line. Where elements touch there may be no space.
	pattern    string
	hasFigures bool
	// hasLabel says that words in it tell what the figures are, as a unit or a currency's code does not.
	hasLabel bool
}

func shapeOf(line string) shape {
	s := shape{hasFigures: strings.ContainsAny(line, "0123456789")}
	written := dayMonthYear().FindStringIndex(line)
	for _, at := range token().FindAllStringIndex(line, -1) {
		text := line[at[0]:at[1]]
		first, _ := utf8.DecodeRuneInString(text)
		switch isWord := unicode.IsLetter(first); {
		case '0' <= first && first <= '9':
			s.pattern += `\d[\d.,:/-]*`
		case unicode.IsSpace(first):
			s.pattern += `[\s\pZ]*`
		case isWord && s.hasFigures && (calendar().MatchString(text) || date.Month(text) != 0 || written != nil && written[0] <= at[0] && at[0] < written[1]):
			s.pattern += `\pL+`
		case strings.ContainsRune(`()[]"'`, first):
			s.pattern += `\pP` // which a selector's own brackets cannot be mistaken for
		default:
			s.pattern += regexp.QuoteMeta(text)
			s.hasLabel = s.hasLabel || isWord && len(text) > 3 && (len(text) > 4 || text != strings.ToUpper(text))
		}
	}
	return s
}
