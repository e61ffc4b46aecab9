package parts

import (
	"context"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html"

	"apollobar/internal/document/markup"
	"apollobar/internal/document/prose"
	"apollobar/internal/plain"
)

// maxSteps keeps a selector short enough to read, and to outlive a change of layout.
const maxSteps = 3

// element is one of a page's elements, which are listed in the page's order.
type element struct {
	node *html.Node
	// names are its simple selectors, the most lasting first.
	names []string
	// end is the index after its last descendant.
	end int
}

// scope is an element that has a selector, or the whole page.
type scope struct {
	steps      []string
	start, end int
	text       string
}

// outline is a page's elements, and where in them each name occurs.
type outline struct {
	elements []element
	places   map[string][]int
}

// ofHTML lists the elements on show that one short selector picks out alone.
func ofHTML(ctx context.Context, root *html.Node, numbers bool) []Part {
	o := outline{places: map[string][]int{}}
	o.add(root)

	var parts []Part
	scopes := []scope{{end: len(o.elements)}}
	for i := 0; i < len(o.elements) && len(parts) < maxParts; i++ {
		if ctx.Err() != nil {
			break // those found so far are still of use
		}
		e := o.elements[i]
		if isUnseen(e.node) {
			i = e.end - 1
			continue
		}
		scopes = slices.DeleteFunc(scopes, func(s scope) bool { return s.end <= i })
		steps := o.selector(i, scopes)
		if steps == nil {
			continue
		}
		text, _ := markup.ShortText(e.node, 4*maxText)
		text = plain.Line(prose.Seamless(text), maxText)
		repeats := text == scopes[len(scopes)-1].text && !strings.HasSuffix(text, "…")
		scopes = append(scopes, scope{steps, i + 1, e.end, text})
		if text != "" && !repeats && (!numbers || holdsNumber(text)) {
			parts = append(parts, Part{Key: "select", Value: strings.Join(steps, " "), Text: text})
		}
	}
	if numbers {
		slices.SortStableFunc(parts, func(a, b Part) int { return priceSigns(b) - priceSigns(a) })
	}
	return parts
}

func (o *outline) add(parent *html.Node) {
	for n := range parent.ChildNodes() {
		if n.Type != html.ElementNode {
			continue
		}
		i := len(o.elements)
		o.elements = append(o.elements, element{node: n, names: namesOf(n)})
		for _, name := range o.elements[i].names {
			o.places[name] = append(o.places[name], i)
		}
		o.add(n)
		o.elements[i].end = len(o.elements)
	}
}

// selector finds a name that the element alone has, in the widest scope that it can.
func (o *outline) selector(i int, scopes []scope) []string {
	for _, s := range scopes {
		for _, name := range o.elements[i].names {
			first, _ := slices.BinarySearch(o.places[name], s.start)
			last, _ := slices.BinarySearch(o.places[name], s.end)
			if last-first == 1 && len(s.steps) < maxSteps {
				return append(slices.Clip(s.steps), name)
			}
		}
	}
	return nil
}

func namesOf(n *html.Node) []string {
	var ids, attributes, classes []string
	for _, a := range n.Attr {
		switch {
		case a.Key == "id" && isLasting(a.Val):
			ids = append(ids, "#"+a.Val)
		case a.Key == "class":
			for class := range strings.FieldsSeq(a.Val) {
				if isLasting(class) && !slices.Contains(classes, "."+class) {
					classes = append(classes, "."+class)
				}
			}
		case isLabel(a.Key) && a.Val != "" && isName("_"+a.Val):
			attributes = append(attributes, "["+a.Key+`="`+a.Val+`"]`)
		}
	}
	names := slices.Concat(ids, attributes, classes)
	switch n.Data {
	case "main", "article", "h1", "h2", "h3", "p", "table", "ul", "ol", "pre", "time", "button", "form":
		names = append(names, n.Data)
	}
	return names
}

// isLabel reports whether an attribute says what its element is, rather than how that stands today.
func isLabel(key string) bool {
	switch key {
	case "itemprop", "data-testid", "data-test", "data-qa", "data-id", "data-sku", "data-size", "data-variant":
		return true
	}
	return false
}

// isLasting is false for a name such as css-1x2y3z, which a site's next build will change.
func isLasting(name string) bool {
	return isName(name) && !slices.ContainsFunc(strings.FieldsFunc(name, func(r rune) bool { return r == '-' || r == '_' }), func(word string) bool {
		word = strings.TrimRight(word, "0123456789")
		return len(word) >= 4 && strings.ContainsFunc(word, unicode.IsDigit)
	})
}

func isUnseen(n *html.Node) bool {
	switch n.Data {
	case "head", "script", "style", "template", "noscript", "svg", "iframe", "meta":
		return true
	}
	return markup.Hidden(n)
}

func priceSigns(p Part) int {
	signs := 0
	if strings.Contains(strings.ToLower(p.Value), "price") {
		signs++
	}
	if strings.ContainsFunc(p.Text, func(r rune) bool { return unicode.Is(unicode.Sc, r) }) {
		signs++
	}
	return signs
}
