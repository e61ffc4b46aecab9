package shopfront

import (
	"math"
	"slices"
	"strings"

	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"apollobar/internal/document/markup"
	"apollobar/internal/lazy"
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

var (
	cssComment = lazy.Regexp(`(?s)/\*.*?\*/`)
	cssDisplay = lazy.Regexp(`(?:^|[;\s])display\s*:\s*([\w-]+)\s*(!\s*important)?`)
)

// displayRules reads the page's own style elements. A rule for some screens only may show an element, but never hides one.
func displayRules(root *html.Node) []displayRule {
	var rules []displayRule
	for n := range root.Descendants() {
		if n.DataAtom != atom.Style {
			continue
		}
		depth, always := 0, slices.Contains([]string{"", "all", "screen"}, markup.Attr(n, "media"))
		for block := range strings.SplitSeq(cssComment().ReplaceAllString(markup.Content(n, math.MaxInt), ""), "}") {
			parts := strings.Split(block, "{")
			depth = max(0, depth+len(parts)-2)
			if len(parts) < 2 || len(rules) > maxRules || !strings.Contains(block, "display") {
				continue
			}
			display := cssDisplay().FindStringSubmatch(parts[len(parts)-1])
			if display == nil || display[1] == "none" && (depth > 0 || !always) {
				continue
			}
			selectors, _ := cascadia.ParseGroup(strings.TrimSpace(parts[len(parts)-2])) // what cannot be read matches nothing
			for _, selector := range selectors {
				specificity := selector.Specificity()
				rules = append(rules, displayRule{selector, display[1] == "none", append([]int{min(len(display[2]), 1)}, specificity[:]...)})
			}
		}
	}
	return rules
}

// isStyledAway reports whether the page's own style sheets hide n. What hides the title too does so only until a script has run.
func (p *Page) isStyledAway(n *html.Node) bool {
	return markup.Within(n, func(n *html.Node) bool {
		if _, holdsTitle := p.aboveTitle[n]; holdsTitle || cssDisplay().MatchString(markup.Attr(n, "style")) {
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
