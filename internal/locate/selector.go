// Package locate makes selectors that will still pick a part of a page when the
// page around it has changed: for a part that was found, such as a price or the
// page's list, for one that a person points at, and for a line to be ignored.
package locate

import (
	"context"
	"strings"

	"golang.org/x/net/html"

	"apollobar/internal/document/markup"
	"apollobar/internal/plain"
)

const (
	// maxTries bounds the selectors of one way that are tried, since each is a walk of the page.
	maxTries = 200
	// maxScopes is how many of the elements around one may serve to mark it. A longer path would not last.
	maxScopes = 5
)

// Target is a part of a page that needs a selector.
type Target struct {
	Root *html.Node
	// Elements are those of which any would do, the best first.
	Elements []*html.Node
	// Fits reports whether all that a selector matches may be taken for the part.
	Fits func(matches []*html.Node) bool
	// IsLabel, if set, reports whether words that start an element will stay when its value changes.
	IsLabel func(words string) bool
}

// Selector returns a CSS selector that names no position and no state, or "" if there is none.
func (t Target) Selector(ctx context.Context) string {
	selector, _ := t.first(ctx, t.byName(what|perhapsWhat), t.byPath(), t.byName(looks))
	return selector
}

// first returns the first selector that fits, and what it matches. One that starts with a slash is XPath.
func (t Target) first(ctx context.Context, ways ...[]string) (selector string, matches []*html.Node) {
	for _, way := range ways {
		for _, selector := range way[:min(len(way), maxTries)] {
			if selector[0] == '/' {
				matches, _ = markup.XPath(ctx, t.Root, selector)
			} else if matcher, err := markup.CompileSelector(ctx, selector); err == nil {
				matches, _ = markup.Select(ctx, t.Root, matcher)
			} else {
				continue
			}
			if ctx.Err() == nil && len(matches) > 0 && t.Fits(matches) {
				return selector, matches
			}
		}
	}
	return "", nil
}

// byName marks the elements by their names. Any but an id, or a name of what holds the
// page's title, is first tried within a named element, where fewer newcomers can share it.
func (t Target) byName(wanted tells) (selectors []string) {
	for _, n := range t.Elements {
		own, scopes := namesOf(n, wanted), []string{}
		for outer := range n.Ancestors() {
			if len(scopes) == 2*maxScopes {
				break
			} else if around := namesOf(outer, wanted|what); len(around) > 0 {
				scopes = append(scopes, around[0].css+" ", around[0].css+" > ")
			}
		}
		if len(own) > 0 && (own[0].isID() || markup.First(n, isTitle) != nil) {
			selectors = append(selectors, own[0].css)
		}
		for _, scope := range append(scopes, "") {
			for _, name := range own[:min(len(own), 4)] {
				selectors = append(selectors, scope+name.css)
			}
		}
	}
	return selectors
}

var leadingLabel = plain.Pattern(`^\pL[\pL ]{1,30}\pL|\p{Sc}`)

// byPath marks the elements by the tags that lead to them from one with a name or with the page's title, and then also by their labels.
func (t Target) byPath() (selectors []string) {
	for _, n := range t.Elements {
		var paths []string
		// An ins is there only during a sale.
		for outer, path := n, ""; outer != nil && !strings.HasPrefix(path+" ", " > ins ") && len(paths) < 2 && strings.Count(path, ">") <= maxScopes; outer, path = outer.Parent, " > "+outer.Data+path {
			title := markup.First(outer, isTitle)
			if names := namesOf(outer, what|perhapsWhat); title != nil && title.Parent == outer {
				paths = append(paths, outer.Data+":haschild(h1)"+path, strings.Replace("h1"+path, ">", "~", 1))
			} else if len(names) > 0 && outer != n {
				paths = append(paths, names[0].css+path)
			} else if title != nil && outer != n {
				paths = append(paths, outer.Data+":has(h1)"+path)
			}
		}
		text := strings.TrimSpace(markup.Content(n, 4*maxLabel))
		selectors = append(selectors, paths...)
		if label := leadingLabel().FindString(text); label != "" && t.IsLabel != nil && t.IsLabel(label) && !isState(label) {
			selectors = append(selectors, between("", paths, `:contains("`+label+`")`)...)
		}
		if selectors = append(selectors, between("", paths, ":not([class])")...); strings.ContainsAny(text, "0123456789") {
			selectors = append(selectors, between("", paths, `:not(:matches(\pL\pL\pL\pL))`)...) // a figure among words
		}
	}
	return selectors
}

func isTitle(n *html.Node) bool { return n.Data == "h1" }

// afterLabel marks the elements by the words of the heading or label before them, or before what holds them.
func (t Target) afterLabel() (selectors []string) {
	for _, n := range t.Elements {
		for at, below := n, ""; at.Parent != nil && strings.Count(below, ">") < 3; at, below = at.Parent, " > "+at.Data+below {
			label := labelBeside(at, previous)
			if label == "" {
				continue
			}
			selectors = append(selectors, label+" ~ "+at.Data+below)
			if after := labelBeside(at, next); after != "" {
				selectors = append(selectors, label+" ~ "+at.Data+":not("+after+" ~ *)"+below)
			}
			selectors = append(selectors, label+" + "+at.Data+below)
		}
	}
	return selectors
}

// labelBeside returns a selector for the nearest heading or label that steps lead to from n, or "".
func labelBeside(n *html.Node, step func(*html.Node) *html.Node) string {
	for n = elementBeside(n, step); n != nil; n = elementBeside(n, step) {
		if (markup.IsHeading(n) || n.Data == "dt" || n.Data == "th" || n.Data == "label") && containing(n) != "" {
			return n.Data + containing(n)
		}
	}
	return ""
}

var firstWords = plain.Pattern(`\pL[\pL\pM'’,]*(?: \pL[\pL\pM'’,]*){0,7}`)

// containing returns the test for n's first words, or "" if it has none.
func containing(n *html.Node) string {
	if words := firstWords().FindString(markup.Content(n, 40*maxLabel)); words != "" {
		return `:contains("` + words + `")`
	}
	return ""
}

// elementBeside returns the nearest element that steps lead to from n, or nil.
func elementBeside(n *html.Node, step func(*html.Node) *html.Node) *html.Node {
	for n = step(n); n != nil && n.Type != html.ElementNode; {
		n = step(n)
	}
	return n
}

func previous(n *html.Node) *html.Node { return n.PrevSibling }
func next(n *html.Node) *html.Node     { return n.NextSibling }
