package dashboard

import (
	"net/url"
	"strings"
	"time"

	"apollobar/dispatcher"
	"apollobar/internal/plain"
	"apollobar/internal/present"
	"apollobar/internal/problem"
	"apollobar/internal/question"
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

// labels are those of the fields that every watch has.
var labels = map[string]string{
	"title": "Title", "every": "Check", "cron": "Check", "notify": "Tell Me Through", "repeat": "Keep watching",
	"after": "Start on", "until": "Give up after", "link": "Link to open", "timeout": "Time limit",
}

// terms name a key as the form does.
var terms = present.Terms{Action: present.Buttons.Action, Key: func(key, value string) string {
	label := labels[key]
	for _, k := range question.Keys() {
		if k.Name == key {
			label = k.Label
		}
	}
	for _, c := range question.Conditions() {
		if c.Name == key {
			label = strings.TrimSuffix(c.Offer, "…")
		}
	}
	switch {
	case label == "":
		return key + " (set through Edit Watches in the menu)"
	case value == "" || value == "true":
		return "“" + label + "”"
	}
	return "“" + label + "” " + value
}}

// termsFor keeps the file's own words for a watch that has no form.
func termsFor(w *dispatcher.Detail) present.Terms {
	if whyLocked(w) != "" {
		return present.Buttons
	}
	return terms
}

// trouble is an error as a page shows it.
type trouble struct{ Cause, Cure string }

func troubleOf(terms present.Terms, text string, parts *problem.Problem) trouble {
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
