package document

import (
	"regexp"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"apollobar/internal/document/markup"
	"apollobar/internal/plain"
)

// MaxNote is the most text, in bytes, that says that a list has nothing in it.
const MaxNote = 300

const wordForNone = `(?:no|none|nothing|0|(?:not|\pL+n['’]t) (?:\pL+ ){0,2}any|keine?|nichts|aucune?|pas d\pL?|ningun[ao]?|ningún|nessun[ao]?|non ci sono|nenhuma?|não há|geen|inga|ingen|brak|нет)(?:[ '’]|[.!]?$)`

var (
	// soonNone is a sentence that soon comes to a word for "no". In onlyNone nothing but small words leads to it, and no figure follows.
	soonNone = plain.Pattern(`(?i)^(?:[\pL'’,.!]+ ){0,7}` + wordForNone)
	onlyNone = plain.Pattern(`(?i)^(?:(?:sorry|unfortunately|currently|there|are|is|we|have|do|at|the|moment[o]?|present|right|now|` +
		`leider|derzeit|zurzeit|aktuell|momentan|es|gibt|sind|wir|haben|il|n['’]y|a|actuellement|actualmente|al|er|zijn|momenteel)[,.!]? )*` + wordForNone + `\D*$`)
)

// MaySayNone reports whether n, which stands where a list would, seems to say that there is nothing.
func MaySayNone(n *html.Node) bool { return says(n, soonNone()) }

// SaysNone reports whether n says so plainly enough not to be taken for an item.
func SaysNone(n *html.Node) bool { return says(n, onlyNone()) }

// says passes over an item whose title starts with "No", which is a link.
func says(n *html.Node, sentence *regexp.Regexp) bool {
	if n == nil || n.DataAtom == atom.A {
		return false
	}
	text, short := markup.ShortText(n, MaxNote)
	if !short || !sentence.MatchString(strings.Join(strings.Fields(text), " ")) {
		return false
	}
	link := markup.First(n, func(c *html.Node) bool { return c.DataAtom == atom.A })
	return link == nil || !strings.HasPrefix(text, markup.Text(link))
}
