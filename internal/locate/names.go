package locate

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html"

	"apollobar/internal/document/markup"
	"apollobar/internal/document/prose"
	"apollobar/internal/plain"
)

// name is a mark on an element that should outlast a change of its state, in CSS and as a test in XPath.
type name struct{ css, test string }

func (n name) isID() bool { return n.css[0] == '#' }

// tells is what a name says of its element.
type tells int

const (
	// which is one of many alike, as a serial number says.
	which tells = 1 << iota
	// what is sure: an id, or a class that ends in a word for a thing.
	what
	// perhapsWhat is any other word. It may be a state, since no list of those could be complete.
	perhapsWhat
	// looks are lost when the site is restyled, and the selector then matches nothing.
	looks
)

var (
	things = strings.Fields("price prices cost amount total fee value number count score rating stock availability status state message notice " +
		"date dates time hours title name heading description summary version content body text article post entry product offer " +
		"details info result results list items feed news event events schedule timetable card buy sizes preis prix precio prezzo")
	states = strings.Fields("is has no not in out on off sold soldout oos instock outofstock preorder backorder notify available unavailable low high " +
		"sale onsale saleprice deal dealprice pricenew newprice special promo promotion promotional discount discounted reduced regular new old was " +
		"empty active inactive selected checked disabled enabled open closed loading loaded hidden visible show error success warning danger ok pending done failed " +
		"up down first last odd even red green yellow grey gray")

	identifier = plain.Pattern(`^[A-Za-z_][\w-]*$`)
	inLetters  = plain.Pattern(`^[A-Za-z](?:[A-Za-z_-]*[A-Za-z])?$`)
	withSerial = plain.Pattern(`^[A-Za-z_-]+\d{4,}$`)
	// A build tool ends a class with a hash, which changes from one release of the site to the next.
	withHash = plain.Pattern(`^([A-Za-z_-]{6,}?)(?:__|--|-sc-|_)[\w-]*[A-Z\d][\w-]*$`)
	layout   = plain.Pattern(`^(?:\w{1,2}-)?(?:flex|grid|row|col|column|block|inline|relative|absolute|fixed|sticky|container|wrapper|inner|clearfix|left|right|center|bold|light|border|css|sc|` +
		`(?:text|font|bg|items|justify|align|self|gap|space|spacing|color|size|border|rounded|overflow|leading|tracking|whitespace|min|max|[mp][trblxy]?|[wh]|flex|grid|row|col|inline|float|pull|type|pointer)-.*)$`)
)

// namesOf returns those of n's names that tell any of the wanted things, the most lasting first.
func namesOf(n *html.Node, wanted tells) (names []name) {
	add := func(t tells, css, test string) {
		if t&wanted != 0 && n.Type == html.ElementNode && n.Data != "html" {
			names = append(names, name{css, test})
		}
	}
	if id := markup.Attr(n, "id"); lasts(id) {
		add(what, "#"+id, "@id='"+id+"'")
	} else if withSerial().MatchString(id) && !isState(id) {
		add(which, "#"+id, "@id='"+id+"'")
	}
	for _, a := range n.Attr {
		css, test := "["+a.Key+`="`+a.Val+`"]`, "@"+a.Key+"='"+a.Val+"'"
		switch {
		case slices.Contains([]string{"itemprop", "data-testid", "data-test-id", "data-test", "data-qa", "name"}, a.Key) && lasts(a.Val):
			add(what, n.Data+css, test)
		case slices.Contains([]string{"data-id", "data-sku", "data-size", "data-variant"}, a.Key) && a.Val != "" && identifier().MatchString("_"+a.Val):
			add(which, css, test)
		case a.Key == "href" && len(a.Val) > 1 && len(a.Val) < 200 && !strings.ContainsAny(a.Val, "?\"\\\n"):
			add(looks, n.Data+css, "")
		}
	}
	styled := []string{n.Data}
	for class := range strings.FieldsSeq(markup.Attr(n, "class")) {
		if !identifier().MatchString(class) || isState(class) {
			continue
		}
		styled = append(styled, class)
		// A hash may look like a short name in camelCase.
		isHash := len(class) < 3 || len(class) < 8 && class[1:] != strings.ToLower(class[1:])
		if words := wordsOf(class); lasts(class) && slices.Contains(things, words[len(words)-1]) {
			add(what, "."+class, "contains(concat(' ',normalize-space(@class),' '),' "+class+" ')")
		} else if lasts(class) && !isHash {
			add(perhapsWhat, "."+class, "")
		} else if m := withHash().FindStringSubmatch(class); m != nil && lasts(m[1]) {
			add(perhapsWhat, `[class*="`+m[1]+`"]`, "")
		}
	}
	switch {
	case n.Data == "main", n.Data == "h1":
		add(what, n.Data, "self::"+n.Data)
	case n.Data == "body", strings.Contains(n.Data, "-"):
		add(perhapsWhat, n.Data, "")
	case len(styled) > 1:
		add(looks, strings.Join(styled, "."), "")
	}
	return names
}

// lasts reports whether an id or a class is made of words, and those name no state, position or layout.
func lasts(name string) bool {
	if !inLetters().MatchString(name) || layout().MatchString(name) || isState(name) {
		return false
	}
	// One in mixed case, such as "kPWPmc" or "ejuofT", may be random.
	words := wordsOf(name)
	odd := slices.DeleteFunc(slices.Clone(words), func(word string) bool { return len(word) > 2 && strings.ContainsAny(word, "aeiouy") })
	return name == strings.ToLower(name) || len(odd) < 2 && len(words[len(words)-1]) > 1
}

func isState(name string) bool {
	return slices.ContainsFunc(wordsOf(name), func(word string) bool { return slices.Contains(states, word) })
}

// wordsOf returns the words of a name, which may be in camelCase, in lower case.
func wordsOf(name string) []string {
	var spaced strings.Builder
	for i, c := range name {
		if i > 0 && unicode.IsUpper(c) && !unicode.IsUpper(rune(name[i-1])) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(c))
	}
	return prose.Words(spaced.String())
}
