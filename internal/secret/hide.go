package secret

import (
	"encoding/base64"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"apollobar/internal/plain"
)

// shortest is the least that can be told from ordinary text. Hiding a value of
// 2 or "main" would change what a page says.
const shortest = 6

// echo is a text that a server may repeat, and a pattern for the ways in which it may be escaped by then.
type echo struct {
	text    string
	pattern *regexp.Regexp
}

func newEcho(text string) echo {
	var pattern strings.Builder
	for _, r := range text {
		if r <= unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r)) {
			pattern.WriteRune(r)
			continue
		}
		itself := regexp.QuoteMeta(string(r))
		if r == ' ' {
			itself = "[ +]"
		}
		// As in an address, in HTML and in JSON, each perhaps escaped again.
		fmt.Fprintf(&pattern, `(?:(?:%%(?:25)*[[:xdigit:]]{2}){%d}|&(?:amp;)*#?\w+;|(?:\\+u[[:xdigit:]]{4}){1,2}|\\*%s)`, utf8.RuneLen(r), itself)
	}
	return echo{text, regexp.MustCompile(pattern.String())}
}

func (v *Values) remember(value string) {
	if len(value) < shortest {
		return
	}
	v.echoes = append(v.echoes, newEcho(value))
	// Within Basic credentials, the base64 of a value depends on how much comes before it.
	for lead := range 3 {
		encoded := base64.RawStdEncoding.EncodeToString(append(make([]byte, lead), value...))
		v.echoes = append(v.echoes, newEcho(encoded[(lead*8+5)/6:(lead+len(value))*8/6]))
	}
	// The longest go first, since one may hold another.
	slices.SortStableFunc(v.echoes, func(a, b echo) int { return len(b.text) - len(a.text) })
}

// Spare stops hiding what the person has written out in text. It is no secret
// then, and a page that had lost it would seem to lack a phrase that it has.
func (v *Values) Spare(text string) {
	text = strings.ToLower(text)
	v.echoes = slices.DeleteFunc(v.echoes, func(e echo) bool { return strings.Contains(text, strings.ToLower(e.text)) })
}

// Hide returns text without the values that were looked up. v may be nil.
func (v *Values) Hide(text string) string {
	if v == nil {
		return text
	}
	for _, e := range v.echoes {
		text = e.pattern.ReplaceAllLiteralString(text, plain.Hidden)
	}
	return text
}

// HideBytes is Hide for a page that is yet to be read, so it leaves a value that is
// a number, which JSON or a price may need. It returns data itself if there is nothing to hide.
func (v *Values) HideBytes(data []byte) []byte {
	if v == nil {
		return data
	}
	for _, e := range v.echoes {
		if strings.Trim(e.text, "0123456789.") != "" && e.pattern.Match(data) {
			data = e.pattern.ReplaceAllLiteral(data, []byte(plain.Hidden))
		}
	}
	return data
}
