package shopfront

import (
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
const maxRules = 5000

// displayRule is a rule of a style sheet that shows or hides what it matches.
type displayRule struct {
	selector cascadia.Sel
	hides    bool
	// weight decides between rules. Of equals, the later wins.
	weight []int
}

var cssComment = plain.Pattern(`(?s)/\*.*?(?:\*/|$)`)

// displayRules reads the page's own style elements. A rule for some screens only may show an element, but never hides one.
func displayRules(root *html.Node) []displayRule {
	var rules []displayRule
	for n := range root.Descendants() {
		if n.DataAtom != atom.Style {
			continue
		}
		depth, always := 0, slices.Contains([]string{"", "all", "screen"}, markup.Attr(n, "media"))
		for block := range strings.SplitSeq(cssComment().ReplaceAllString(markup.Content(n, math.MaxInt), ""), "}") {
			depth = max(0, depth+strings.Count(block, "{")-1)
			open := strings.LastIndexByte(block, '{')
			if open < 0 || len(rules) > maxRules || !strings.Contains(block[open:], "display") {
				continue
			}
			display := markup.Property(block[open+1:], "display")
			if display == "" || display == "none" && (depth > 0 || !always) {
				continue
			}
			important := strings.Count(strings.ReplaceAll(block, " ", ""), "display:"+display+"!")
			selectors, _ := cascadia.ParseGroup(strings.TrimSpace(block[strings.LastIndexByte(block[:open], '{')+1 : open])) // what cannot be read matches nothing
			for _, selector := range selectors {
				specificity := selector.Specificity()
				rules = append(rules, displayRule{selector, display == "none", append([]int{important}, specificity[:]...)})
			}
		}
	}
	return rules
}

// isStyledAway reports whether the page's own style sheets hide n. What hides the title too does so only until a script has run.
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
