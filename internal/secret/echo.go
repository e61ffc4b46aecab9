package secret

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"html"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"apollobar/internal/plain"
)

const (
	// shortestInAWord is the least that counts within a longer word or number. The "de" in "order" repeats nothing.
	shortestInAWord = 4
	// shortestCut is the least of a value that is hidden beside an ellipsis.
	shortestCut = 2
	// seam stands in a page's text where two elements touch.
	seam = "\u2063"
)

// ellipsis is ours, or that of a library whose error quotes the page, as jq's do.
var ellipsis = plain.Pattern(` ?(?:…|\.\.\.) ?`)

// echo is one way in which a server may repeat a value.
type echo struct {
	value, text string
	// anchor is in lower case, and is in every text that holds the echo. It spares most texts the pattern.
	anchor  string
	pattern func() *regexp.Regexp
	// spellings are the usual ones, by which a part that was cut off is known.
	spellings []string
}

// span is where a text holds an echo.
type span struct {
	start, end int
	value      string
}

func echoesOf(value string) []*echo {
	inJSON, _ := json.Marshal(value) // a string cannot fail
	quoted := strconv.Quote(value)
	itself := newEcho(value, value, "(?i)")
	itself.spellings = slices.Compact([]string{
		value, url.QueryEscape(value), url.PathEscape(value), (&url.URL{Path: value}).EscapedPath(), html.EscapeString(value),
		string(inJSON[1 : len(inJSON)-1]), quoted[1 : len(quoted)-1],
	})
	echoes := []*echo{itself, newEcho(value, base64.StdEncoding.EncodeToString([]byte(value)), "")}
	for _, encoded := range inBase64(value) {
		if len(encoded) >= shortestInAWord {
			echoes = append(echoes, newEcho(value, encoded, ""))
		}
	}
	return echoes
}

// inBase64 is what stands for value within a longer text, which depends on how much comes before it.
func inBase64(value string) (spellings [3]string) {
	for lead := range spellings {
		encoded := base64.RawStdEncoding.EncodeToString(append(make([]byte, lead), value...))
		spellings[lead] = encoded[(lead*8+5)/6 : (lead+len(value))*8/6]
	}
	return spellings
}

func newEcho(value, text, flags string) *echo {
	e := &echo{value: value, text: text, anchor: strings.ToLower(longestUnescaped(text)), spellings: []string{text}}
	e.pattern = sync.OnceValue(func() *regexp.Regexp {
		var parts []string
		for _, r := range strings.Join(strings.Fields(text), " ") {
			if r == ' ' {
				parts = append(parts, `(?:`+escapesOf(r)+`|\s)+`) // a reader sees one space for several
			} else {
				parts = append(parts, escapesOf(r))
			}
		}
		return regexp.MustCompile(flags + strings.Join(parts, seam+"*"))
	})
	return e
}

// longestUnescaped is the longest run of text that is the same however that is escaped.
func longestUnescaped(text string) (longest string) {
	for run := range strings.FieldsFuncSeq(text, func(r rune) bool { return !isNeverEscaped(r) }) {
		if len(run) > len(longest) {
			longest = run
		}
	}
	return longest
}

func isNeverEscaped(r rune) bool {
	return r <= unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r))
}

// escapesOf is a pattern for r as it is, and as in an address, in HTML and in JSON, each perhaps escaped again.
func escapesOf(r rune) string {
	itself := regexp.QuoteMeta(string(r))
	if isNeverEscaped(r) {
		return itself
	}
	if r == ' ' {
		itself = "[ +]"
	}
	return fmt.Sprintf(`(?:(?:%%(?:25)*[[:xdigit:]]{2}){%d}|&(?:amp;)*#?\w+;|(?:\\+u[[:xdigit:]]{4}){1,2}|\\*%s)`, utf8.RuneLen(r), itself)
}

// in returns where text holds the whole echo.
func (e *echo) in(text string) (spans []span) {
	isShort := utf8.RuneCountInString(e.text) < shortestInAWord
	for _, at := range e.pattern().FindAllStringIndex(text, -1) {
		if !isShort || !splitsAWord(text, at[0]) && !splitsAWord(text, at[1]) {
			spans = append(spans, span{at[0], at[1], e.value})
		}
	}
	return spans
}

// splitsAWord reports whether text has two letters or two digits around i, unless the first ends an escape such as %3D or \n.
func splitsAWord(text string, i int) bool {
	before, _ := utf8.DecodeLastRuneInString(text[:i])
	after, _ := utf8.DecodeRuneInString(text[i:])
	if i >= 3 && text[i-3] == '%' || i >= 2 && text[i-2] == '\\' {
		return false
	}
	isCased := func(r rune) bool { return unicode.IsLower(r) || unicode.IsUpper(r) } // other scripts may have no spaces
	return isCased(before) && isCased(after) || unicode.IsDigit(before) && unicode.IsDigit(after)
}

// cutAt returns what is left of the echo on either side of the first of these ellipses, since a text is often shortened before it is hidden.
func (e *echo) cutAt(text string, cuts [][]int, least int) (spans []span) {
	i, from, isCutTwice := cuts[0][0], cuts[0][1], len(cuts) > 1
	before, after := text[:i], text[from:]
	if isCutTwice {
		after = text[from:cuts[1][0]]
	}
	for _, s := range e.spellings {
		for n := min(len(s)-1, len(before)); n >= least; n-- {
			if utf8.RuneStart(s[n]) && strings.EqualFold(before[i-n:], s[:n]) && (n >= shortestInAWord || !splitsAWord(text, i-n)) {
				spans = append(spans, span{i - n, i, e.value})
				break
			}
		}
		for n := min(len(s)-1, len(after)); n >= least; n-- {
			if utf8.RuneStart(s[len(s)-n]) && strings.EqualFold(after[:n], s[len(s)-n:]) && (n >= shortestInAWord || !splitsAWord(text, from+n)) {
				spans = append(spans, span{from, from + n, e.value})
				break
			}
		}
		if isCutTwice && len(after) >= shortestInAWord && len(after) < len(s) && strings.Contains(strings.ToLower(s), strings.ToLower(after)) {
			spans = append(spans, span{from, from + len(after), e.value})
		}
	}
	return spans
}
