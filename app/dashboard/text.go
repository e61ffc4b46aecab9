package dashboard

import (
	"net/url"
	"slices"
	"strings"
	"time"

	"apollobar/internal/plain"
	"apollobar/internal/present"
	"apollobar/internal/problem"
	"apollobar/internal/question"
	"apollobar/internal/watch"
)

// shown is someone else's text without control characters or credentials. The templates escape it.
func shown(text string) string { return plain.Redact(plain.Text(text)) }

// shownAddress also hides a password with a space or a double quote in it,
// which in running text cannot be told from what follows.
func shownAddress(address string) string {
	if u, err := url.Parse(address); err == nil && u.Host != "" && u.User == nil {
		return shown(address)
	}
	start := 0
	if i := strings.Index(address, "://"); i >= 0 {
		start = i + len("://")
	}
	if at := strings.LastIndexByte(address, '@'); at > start {
		address = address[:start] + plain.Hidden + address[at:]
	}
	return shown(address)
}

// sentence sets one of the product's messages, which may quote someone else's text, as a sentence.
func sentence(text string) string { return present.Sentence(shown(text)) }

// terms name a key by the label of its field, if the form has one for it alone.
var terms = present.Terms{Action: present.Buttons.Action, Key: func(key, value string) string {
	for _, k := range watch.Keys() {
		if k.Name == key && k.Label != "" && (value == "" || value == "true") && !slices.ContainsFunc(question.Conditions(), func(c *question.Condition) bool { return c.Name == key }) {
			return "“" + k.Label + "”"
		}
	}
	return problem.YAMLTerms(key, value)
}}

// trouble is an error as a page shows it.
type trouble struct{ Cause, Cure string }

func troubleOf(text string, parts *problem.Problem) trouble {
	t := terms.Trouble(text, parts)
	return trouble{sentence(t.Cause), sentence(t.Cure)}
}

// moment is a time in a few words, and in full for whoever points at it.
type moment struct{ Text, Full, Stamp string }

func momentOf(t, now time.Time, phrase func(t, now time.Time) string) moment {
	t = t.In(now.Location())
	return moment{phrase(t, now), t.Format("Monday 2 January 2006, 15:04:05"), t.Format(time.RFC3339)}
}

// hostOf names the site of an address as a person would, or is empty.
func hostOf(address string) string {
	u, err := url.Parse(address)
	if err != nil {
		return ""
	}
	return plain.Text(strings.TrimPrefix(u.Hostname(), "www."))
}
