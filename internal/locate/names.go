package locate

import (
	"slices"
	"strings"
	"unicode"

	"apollobar/internal/document/markup"
	"apollobar/internal/plain"

	"golang.org/x/net/html"
)

// name is a mark on an element that should outlast a change of its state, in CSS and as a test in XPath.
type name struct{ css, test string }

func (n name) isID() bool { return n.css[0] == '#' }

// A class is trusted if it ends in a word for what something is, since no list of states could be complete.
var (
	things = strings.Fields("price prices cost amount total fee value number count score rating stock availability status state message notice " +
		"date dates time hours title name heading description summary version content body text article post entry product offer " +
		"details info result results list items feed news event events schedule timetable card buy sizes preis prix precio prezzo")
	states = strings.Fields("is has no not in out on off sold soldout instock outofstock sale active inactive selected current disabled enabled " +
		"open closed available unavailable hidden visible new old now was low high error success warning ok pending done failed " +
		"up down first last odd even red green yellow grey gray")
)

var (
	identifier = plain.Pattern(`^[A-Za-z_][\w-]*$`)
	wordInName = plain.Pattern(`[A-Z]+[a-z\d]*|[a-z\d]+`)
)

// namesOf returns n's names, the most lasting first.
func namesOf(n *html.Node) []name {
	var ids, labels, classes []name
	for _, a := range n.Attr {
		switch a.Key {
		case "id":
			if lastingWords(a.Val) != nil {
				ids = append(ids, name{"#" + a.Val, "@id='" + a.Val + "'"})
			}
		case "class":
			for class := range strings.FieldsSeq(a.Val) {
				if words := lastingWords(class); words != nil && slices.Contains(things, words[len(words)-1]) {
					classes = append(classes, name{"." + class, "contains(concat(' ',normalize-space(@class),' '),' " + class + " ')"})
				}
			}
		case "itemprop", "data-testid", "data-test", "data-qa", "data-id", "data-sku", "data-size", "data-variant":
			isKey := !strings.HasPrefix(a.Key, "data-test") && a.Key != "data-qa" && a.Val != "" && identifier().MatchString("_"+a.Val)
			if isKey || lastingWords(a.Val) != nil {
				labels = append(labels, name{"[" + a.Key + `="` + a.Val + `"]`, "@" + a.Key + "='" + a.Val + "'"})
			}
		}
	}
	if n.Data == "main" || n.Data == "h1" {
		classes = append(classes, name{n.Data, "self::" + n.Data})
	}
	return slices.Concat(ids, labels, classes)
}

// otherNamesOf returns the names that serve only where nothing else does: where a link leads, and classes that may be mere looks.
func otherNamesOf(n *html.Node) (names []string) {
	if href := markup.Attr(n, "href"); len(href) > 1 && len(href) < 200 && !strings.ContainsAny(href, "?\"\\\n") {
		names = append(names, `[href="`+href+`"]`)
	}
	for class := range strings.FieldsSeq(markup.Attr(n, "class")) {
		if lastingWords(class) != nil && !strings.Contains(class, "--") {
			names = append(names, "."+class)
		}
	}
	return names
}

// lastingWords returns the words of an id or a class, or nil if it names a state or
// a position, as row-2 does, or is one such as css-1x2y3z that the next build will change.
func lastingWords(text string) []string {
	if !identifier().MatchString(text) {
		return nil
	}
	words := wordInName().FindAllString(text, -1)
	for i, word := range words {
		words[i] = strings.ToLower(word)
		isSerial := len(word) > 3 && strings.Trim(word, "0123456789") == ""
		if slices.Contains(states, words[i]) || strings.ContainsFunc(word, unicode.IsDigit) && !isSerial {
			return nil
		}
	}
	return words
}
