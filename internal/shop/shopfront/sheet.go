package shopfront

import (
	"context"
	"math"
	"slices"
	"strings"

	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"apollobar/internal/document/markup"
	"apollobar/internal/plain"
)

// maxRules bounds the work, since each is matched against all that holds a button.
const maxRules = 20_000

// displayRule is a rule of a style sheet that shows or hides what it matches.
type displayRule struct {
	selector cascadia.Matcher
	hides    bool
	// weight decides between rules. Of equals, the later wins.
	weight []int
}

var cssComment = plain.Pattern(`(?s)/\*.*?(?:\*/|$)`)

// sheetOf returns the address of the style sheet that n links, or "".
func (p *Page) sheetOf(n *html.Node) string {
	if n.DataAtom != atom.Link || !strings.EqualFold(strings.TrimSpace(markup.Attr(n, "rel")), "stylesheet") || isOff(n) {
		return ""
	}
	u, err := p.address.Parse(strings.TrimSpace(markup.Attr(n, "href")))
	if err != nil || *u == *p.address {
		return ""
	}
	return u.String()
}

// Sheets returns the addresses of the style sheets that the page links.
func (p *Page) Sheets() (links []string) {
	for n := range p.root.Descendants() {
		if link := p.sheetOf(n); link != "" {
			links = append(links, link)
		}
	}
	return links
}

// beforeScripts matches a selector for the time before a page's scripts have run.
var beforeScripts = plain.Pattern(`(?i)no-?js|cloak|loading|:not\([^)]*(?:js|load|init|ready|hydrat)`)

// libraryOnly matches a regular expression in a selector. No browser reads one, and it can make a match that cannot be stopped.
var libraryOnly = plain.Pattern(`(?i)#=|:matches`)

// displayRules reads the page's style elements and the linked sheets. A rule for some screens only may show an element, but never hides one.
func (p *Page) displayRules(ctx context.Context, sheets map[string]string) []displayRule {
	var rules []displayRule
	for n := range p.root.Descendants() {
		var css string
		if n.DataAtom == atom.Style {
			css = markup.Content(n, math.MaxInt)
		} else if sheets != nil {
			css = sheets[p.sheetOf(n)]
		}
		if !strings.Contains(css, "display") {
			continue
		}
		depth, always := 0, slices.Contains([]string{"", "all", "screen"}, markup.Attr(n, "media"))
		for block := range strings.SplitSeq(cssComment().ReplaceAllString(css, ""), "}") {
			depth = max(0, depth+strings.Count(block, "{")-1)
			open := strings.LastIndexByte(block, '{')
			if len(rules) > maxRules || ctx.Err() != nil {
				return nil // a rule that is not read might show what the others hide
			}
			if open < 0 || !strings.Contains(block[open:], "display") {
				continue
			}
			display := markup.Property(block[open+1:], "display")
			if display == "" || display == "none" && (depth > 0 || !always) {
				continue
			}
			important := strings.Count(strings.ReplaceAll(block, " ", ""), "display:"+display+"!")
			// What ends in a semicolon, such as @charset, is no part of the selector after it.
			for text := range strings.SplitSeq(block[strings.LastIndexAny(block[:open], "{;")+1:open], ",") {
				selector, err := cascadia.Parse(strings.TrimSpace(text))
				if err != nil || libraryOnly().MatchString(text) || display == "none" && beforeScripts().MatchString(text) {
					continue
				}
				if matcher, err := markup.CompileSelector(ctx, text); err == nil {
					specificity := selector.Specificity()
					rules = append(rules, displayRule{matcher, display == "none", append([]int{important}, specificity[:]...)})
				}
			}
		}
	}
	return rules
}

// isStyledAway reports whether the page's style sheets hide n. What hides the title too does so only until a script has run.
func (p *Page) isStyledAway(n *html.Node) bool {
	return markup.Within(n, func(n *html.Node) bool {
		if p.holdsTitle(n) || markup.Property(markup.Attr(n, "style"), "display") != "" {
			return false
		}
		var winner displayRule
		for _, rule := range p.rules() {
			if slices.Compare(rule.weight, winner.weight) >= 0 && rule.selector.Match(n) {
				winner = rule
			}
		}
		return winner.hides
	})
}
