package markup

import (
	"context"

	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"
)

// Select returns the elements under root that match, in the page's order. One
// inside another is left out, since it is read as part of that one.
func Select(ctx context.Context, root *html.Node, selector cascadia.Matcher) ([]*html.Node, error) {
	var matches []*html.Node
	var search func(*html.Node)
	search = func(parent *html.Node) {
		for n := parent.FirstChild; n != nil; n = n.NextSibling {
			switch {
			case n.Type != html.ElementNode:
			case ctx.Err() != nil:
				return
			case selector.Match(n):
				matches = append(matches, n)
			default:
				search(n)
			}
		}
	}
	search(root)
	return matches, context.Cause(ctx)
}

// Within reports whether n is, or is inside, a node that passes the test.
func Within(n *html.Node, test func(*html.Node) bool) bool {
	for ; n != nil; n = n.Parent {
		if test(n) {
			return true
		}
	}
	return false
}

// First returns the first element under root that passes the test, or nil.
func First(root *html.Node, test func(*html.Node) bool) *html.Node {
	for n := range root.Descendants() {
		if n.Type == html.ElementNode && test(n) {
			return n
		}
	}
	return nil
}

// Holds reports whether inner is, or is inside, outer.
func Holds(outer, inner *html.Node) bool {
	return Within(inner, func(n *html.Node) bool { return n == outer })
}

// PreviousElement returns the element before n among its siblings, or nil.
func PreviousElement(n *html.Node) *html.Node {
	for n = n.PrevSibling; n != nil && n.Type != html.ElementNode; {
		n = n.PrevSibling
	}
	return n
}
