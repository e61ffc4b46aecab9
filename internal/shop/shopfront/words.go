package shopfront

import (
	"slices"
	"strings"
	"unicode"
)

// words returns the words and numbers of text in lower case, with one space before and after each.
func words(text string) string {
	fields := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !unicode.IsMark(r) })
	return " " + strings.Join(fields, " ") + " "
}

// phraseList holds phrases, each as words gives it, the longest first.
type phraseList []string

// phrases splits a list at its commas. A phrase that ends in * may go on.
func phrases(list string) phraseList {
	var l phraseList
	for phrase := range strings.SplitSeq(list, ",") {
		if l = append(l, words(phrase)); strings.HasSuffix(phrase, "*") {
			l[len(l)-1] = strings.TrimSuffix(l[len(l)-1], " ")
		}
	}
	slices.SortStableFunc(l, func(a, b string) int { return len(b) - len(a) })
	return l
}

// in reports whether text, as words gives it, has one of the phrases.
func (l phraseList) in(text string) bool {
	return slices.ContainsFunc(l, func(phrase string) bool { return strings.Contains(text, phrase) })
}

// cut returns text, as words gives it, without the first of the phrases that it has.
func (l phraseList) cut(text string) (rest string, found bool) {
	for _, phrase := range l {
		if before, after, ok := strings.Cut(text, phrase); ok {
			if !strings.HasSuffix(phrase, " ") {
				_, after, _ = strings.Cut(after, " ")
			}
			return before + " " + after, true
		}
	}
	return text, false
}

// covers reports whether each word of text is a number or one of the phrases.
func (l phraseList) covers(text string) bool {
	for word := range strings.FieldsSeq(text) {
		if strings.Trim(word, "0123456789") != "" && !l.in(" "+word+" ") {
			return false
		}
	}
	return true
}
