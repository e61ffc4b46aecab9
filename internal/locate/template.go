package locate

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"apollobar/internal/document/markup"
)

// ofOneTemplate returns those of the siblings, which are of one tag, that share its commonest class, and
// the ways to name them. Named says that the first way is a class that tells what they are.
func ofOneTemplate(siblings []*html.Node) (items []*html.Node, steps []string, named bool) {
	tag := siblings[0].Data
	if tag == "tr" {
		return siblings, []string{"tr:haschild(td)"}, false
	}
	counts, best := map[string]int{}, ""
	for _, n := range siblings {
		for _, class := range classesOf(n) {
			if counts[class]++; counts[class] > counts[best] {
				best = class
			}
		}
	}
	isAll := counts[best] == len(siblings)
	switch {
	case (tag == "li" || tag == "article") && isAll:
		return siblings, []string{tag, tag + best}, false
	case tag == "li", tag == "article", !isAll && (counts[best] < 2 || 2*counts[best] < len(siblings) && counts[best] < 4):
		return siblings, []string{tag}, false
	}
	items = slices.DeleteFunc(slices.Clone(siblings), func(n *html.Node) bool { return !slices.Contains(classesOf(n), best) })
	if !isTelling(best) {
		return items, []string{tag, tag + best}, false
	}
	return items, []string{tag + best}, true
}

// classesOf returns n's classes that name no state, as selectors. Those that will last are first.
func classesOf(n *html.Node) (classes []string) {
	for _, own := range namesOf(n, what|perhapsWhat) {
		if own.css[0] == '.' || own.css[0] == '[' {
			classes = append(classes, own.css)
		}
	}
	for class := range strings.FieldsSeq(markup.Attr(n, "class")) {
		if identifier().MatchString(class) && !isState(class) && !slices.Contains(classes, "."+class) {
			classes = append(classes, "."+class)
		}
	}
	return classes
}

// isTelling reports whether one of classesOf says what an element is, and not how it looks.
func isTelling(class string) bool { return class[0] != '.' || lasts(class[1:]) }

// kindOf is n's tag and first class, as a selector.
func kindOf(n *html.Node) string {
	return n.Data + cmp.Or(classesOf(n)...)
}
