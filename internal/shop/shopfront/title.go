package shopfront

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"apollobar/internal/document/markup"
)

const (
	maxTitle    = 400
	maxHeadings = 500
	maxRepeats  = 3
)

// findTitles returns the headings that are most like the product's name, or like
// the name in the browser's tab. If none is, a page's only h1 will do.
func (p *Page) findTitles(name string) []*html.Node {
	names := []string{name}
	var headings, texts, h1s []*html.Node
	var walk func(*html.Node)
	walk = func(parent *html.Node) {
		for n := range parent.ChildNodes() {
			switch {
			case n.Type == html.TextNode:
				texts = append(texts, n)
			case n.Type != html.ElementNode || len(headings)+len(names) > maxHeadings:
			case n.DataAtom == atom.Title:
				names = append(names, markup.Content(n, maxTitle))
			case n.DataAtom == atom.Meta && markup.Attr(n, "property") == "og:title":
				names = append(names, markup.Attr(n, "content"))
			case n.DataAtom == atom.Head:
				walk(n)
			case markup.NeverShown(n) || n.DataAtom == atom.Svg || markup.Hidden(n) || n.DataAtom == atom.Nav || p.leadsAway(n):
			default:
				if headingWeight(n) > 0 {
					headings = append(headings, n)
				}
				walk(n)
			}
		}
	}
	walk(p.root)

	var pairsOfNames []map[string]bool
	for _, name := range names {
		pairsOfNames = append(pairsOfNames, letterPairs(name))
	}
	var best []*html.Node
	bestScore := 0.0
	for _, n := range headings {
		text := shortText(n, maxTitle)
		if link := markup.First(n, p.leadsAway); text == "" || link != nil && shortText(link, maxTitle) == text {
			continue
		}
		if n.DataAtom == atom.H1 {
			h1s = append(h1s, n)
		}
		pairs := letterPairs(text)
		score := 0.0
		for _, name := range pairsOfNames {
			score = max(score, likeness(pairs, name)*headingWeight(n))
		}
		if score > bestScore {
			best, bestScore = []*html.Node{n}, score
		} else if score == bestScore && score > 0 && len(best) < maxRepeats {
			best = append(best, n)
		}
	}
	if len(h1s) == 1 && bestScore < 0.3 {
		return h1s
	}
	if best == nil {
		return namedIn(texts, names)
	}
	return best
}

// namedIn returns the elements whose text is most of one of the names, for a page that marks no heading as such.
func namedIn(texts []*html.Node, names []string) []*html.Node {
	var found []*html.Node
	for _, n := range texts {
		text := strings.TrimSpace(n.Data)
		if text != "" && len(found) < maxRepeats && slices.ContainsFunc(names, func(name string) bool {
			return 5*len(text) > 2*len(name) && strings.HasPrefix(strings.TrimSpace(name), text)
		}) {
			found = append(found, n.Parent)
		}
	}
	return found
}

// headingWeight is how likely n is to be a title, by its markup alone.
func headingWeight(n *html.Node) float64 {
	switch {
	case n.DataAtom == atom.H1:
		return 1
	case n.DataAtom == atom.H2, n.DataAtom == atom.H3, markup.Attr(n, "itemprop") == "name" && n.DataAtom != atom.Span:
		return 0.4
	case isNamed(n, titleNames) && isNamed(n, productNames):
		return 0.35
	}
	return 0
}

// letterPairs returns the pairs of neighbouring letters in text, by which texts are compared in any script.
func letterPairs(text string) map[string]bool {
	pairs := map[string]bool{}
	var last rune
	for _, r := range strings.ToLower(text[:min(len(text), maxTitle)]) {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			if last != 0 {
				pairs[string([]rune{last, r})] = true
			}
			last = r
		}
	}
	return pairs
}

// likeness is 0 unless most of the shorter text is in the longer, and 1 if they are the same.
func likeness(heading, name map[string]bool) float64 {
	shared := 0
	for pair := range heading {
		if name[pair] {
			shared++
		}
	}
	if shared == 0 || 10*shared < 6*min(len(heading), len(name)) {
		return 0
	}
	score := 2 * float64(shared) / float64(len(heading)+len(name))
	if shared == len(name) {
		// A heading may have much else in it, such as a tagline.
		return max(score, 0.5)
	}
	return score
}
