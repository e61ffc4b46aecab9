package locate

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html"

	"apollobar/internal/document/content"
	"apollobar/internal/document/markup"
)

// group is elements that one template seems to have made, and so may be a page's list.
type group struct {
	// parents are several where the items are laid out in rows or sections.
	parents, items []*html.Node
	// steps are the ways to name an item, the best first.
	steps []string
	// named says that the first of them tells what an item is, wherever it stands.
	named bool
	score float64
}

// tally is what an element shows. Text is counted in bytes, without spaces.
type tally struct {
	text, runs, pictures, headings, figures, ticks int
	// listed is how much of the text is in lists of links inside it.
	listed int
	// link is where its first link leads.
	link string
}

func (t *tally) add(o tally) {
	*t = tally{t.text + o.text, t.runs + o.runs, t.pictures + o.pictures, t.headings + o.headings, t.figures + o.figures, t.ticks + o.ticks, t.listed + o.listed, cmp.Or(t.link, o.link)}
}

// weight is how much an element looks like an item that someone would wait for: it leads somewhere, and says more than a label.
func (t tally) weight() float64 {
	weight := math.Sqrt(float64(min(t.text, 150))) * float64(min(t.runs, 3)) * float64(2+min(t.pictures, 1)+min(t.headings, 1)+min(t.figures, 1))
	switch {
	case t.ticks > 0 && t.pictures == 0:
		return weight / 10 // a filter
	case 4*t.listed > 3*t.text, t.headings > 3 && t.text > 400:
		return weight / 6 // a section
	case t.link == "":
		return weight / 3
	}
	return weight
}

// survey is one walk of a page's content.
type survey struct {
	frame   content.Frame
	tallies map[*html.Node]tally
	groups  []*group
	// titled has the elements that hold the page's title.
	titled map[*html.Node]bool
	// cousins are the groups by their template.
	cousins map[string]*group
	// read is how much text has been passed, and heading how much had been at the end of the last heading, if there was one.
	read, heading int
}

// groupsIn returns the groups in a page's content, the likeliest list first.
func groupsIn(root *html.Node, frame content.Frame) []*group {
	s := survey{frame: frame, tallies: map[*html.Node]tally{}, cousins: map[string]*group{}, titled: map[*html.Node]bool{}}
	for n := markup.First(root, func(n *html.Node) bool { return isTitle(n) && !frame.Has(n) }); n != nil; n = n.Parent {
		s.titled[n] = true
	}
	s.visit(root, false)
	groups := slices.DeleteFunc(s.groups, func(g *group) bool { return g.score < minScore })
	slices.SortStableFunc(groups, func(a, b *group) int { return cmp.Compare(b.score, a.score) })
	return groups
}

// Scores are sums of weights. That of a card with a picture, a heading and a price is about 150, and that of a plain line about 4.
const (
	minScore = 15
	// emptyScore is that of an empty list under a heading, which is likelier than a few plain lines, such as an employer's benefits.
	emptyScore = 40
	// shortScore is added for one there that has items with links or figures, or that is named as a list.
	shortScore = 45
	// noteScore is that of one that says that it is empty.
	noteScore = 400
)

// asides are words in the names of what stands beside a page's own list.
var asides = strings.Fields("aside sidebar nav navigation menu submenu megamenu footer filter filters facet facets refinement refinements breadcrumb breadcrumbs pagination pager " +
	"related similar recommended recommendations popular trending recently faq faqs accordion social share tags toc modal drawer dropdown testimonials carousel slider swiper")

// setting is where an element stands.
type setting struct{ aside, underHeading bool }

// visit tallies n, and notes the groups in it.
func (s *survey) visit(n *html.Node, isAside bool) (t tally) {
	const nearHeading = 400
	if href := markup.Attr(n, "href"); n.Data == "a" && href != "" && href[0] != '#' {
		t.link = href
	}
	at := setting{aside: isAside, underHeading: s.heading > 0 && s.read-s.heading < nearHeading}
	if !at.aside && !s.titled[n] && n.Data != "body" && n.Data != "html" && n.Data != "main" {
		at.aside = slices.ContainsFunc(wordsOf(n.Data+" "+markup.Attr(n, "id")+" "+markup.Attr(n, "class")), func(word string) bool { return slices.Contains(asides, word) })
	}
	var shown []*html.Node
	for child := range n.ChildNodes() {
		switch {
		case child.Type == html.TextNode:
			size := len(strings.Join(strings.Fields(child.Data), ""))
			if s.read += size; strings.ContainsFunc(child.Data, unicode.IsDigit) {
				t.figures++
			}
			t.add(tally{text: size, runs: min(size, 1)})
		case child.Type != html.ElementNode, markup.NeverShown(child), markup.Hidden(child), child.Data == "svg", child.Data == "select", s.frame.Has(child):
		default:
			inner := s.visit(child, at.aside && child.Data != "main")
			if t.add(inner); inner.text > 0 {
				shown = append(shown, child)
			}
		}
	}
	switch kind := markup.Attr(n, "type"); {
	case n.Data == "img", n.Data == "picture":
		t.pictures++
	case kind == "checkbox", kind == "radio":
		t.ticks++
	case markup.IsHeading(n) && t.text > 0:
		t.headings++
		s.heading = s.read
	}
	s.tallies[n] = t
	at.underHeading = at.underHeading || len(shown) > 0 && markup.IsHeading(shown[0])
	if isEmpty := at.underHeading && !at.aside && s.noteEmpty(n, shown); !isEmpty && n.Data != "p" && !markup.IsHeading(n) {
		t.listed = max(t.listed, s.noteGroups(n, shown, at))
		s.tallies[n] = t
	}
	return t
}

// noteGroups notes the groups among the children that parent shows. It returns how much text is in those that are lists of links.
func (s *survey) noteGroups(parent *html.Node, shown []*html.Node, at setting) (listed int) {
	byTag := map[string][]*html.Node{}
	for _, n := range shown {
		if n.Data != "td" && n.Data != "th" && (n.Data != "tr" || hasCells(n)) {
			byTag[n.Data] = append(byTag[n.Data], n)
		}
	}
	for _, n := range shown {
		siblings := byTag[n.Data]
		if delete(byTag, n.Data); len(siblings) == 0 || len(siblings) == 1 && (!at.underHeading || len(shown) > 2 || !isContainer(parent)) {
			continue
		}
		items, steps, named := ofOneTemplate(siblings)
		if inner := s.wrapped(items); !named && inner != "" && n.Data == "div" {
			steps, named = []string{"div:haschild(" + inner + ")"}, true
		}
		score, linked := s.score(items)
		if at.aside {
			score /= 4
		}
		listed += linked
		template := fmt.Sprint(at.aside, steps)
		if !named {
			template += " in " + kindOf(parent)
		}
		g := s.cousins[template]
		if g == nil || s.tallies[items[0]].link == "" || s.tallies[g.items[0]].link == "" || len(items)+len(g.items) == 2 || !g.takesIn(parent) {
			g = &group{steps: steps, named: named}
			if first := s.tallies[items[0]]; at.underHeading && !at.aside && isContainer(parent) && (first.link != "" || first.figures > 0 || isNamedAsList(parent)) {
				g.score = shortScore
			}
			s.groups, s.cousins[template] = append(s.groups, g), g
		}
		g.parents, g.items, g.score = append(g.parents, parent), append(g.items, items...), g.score+score
	}
	return listed
}

// wrapped returns the name of what each of the items holds, if they are only the cells of a grid.
func (s *survey) wrapped(items []*html.Node) (name string) {
	for _, n := range items {
		inner := markup.First(n, func(c *html.Node) bool { return s.tallies[c].text > 0 })
		if inner == nil || s.tallies[inner].text < s.tallies[n].text {
			return ""
		}
		classes := classesOf(inner)
		if name = cmp.Or(name, cmp.Or(classes...)); !slices.Contains(classes, name) || !isTelling(name) {
			return ""
		}
	}
	return name
}

// takesIn reports whether items of g's template in parent are more of the same list.
func (g *group) takesIn(parent *html.Node) bool {
	if g.named {
		return !markup.Holds(parent, g.parents[len(g.parents)-1])
	}
	// They must stand in the same way in one element near them.
	a, b := g.parents[0], parent
	for up := 0; up < 2*maxScopes && a != b && a != nil && b != nil && a.Data == b.Data; up++ {
		a, b = a.Parent, b.Parent
	}
	return a == b
}

// score adds up the weights of the items, and counts less those that are unlike the rest or lead to the same place.
// Linked is the text of those that are alike and each lead elsewhere, if they are several.
func (s *survey) score(items []*html.Node) (score float64, linked int) {
	shapes, links, sizes := map[string]int{}, map[string]int{}, make([]int, len(items))
	for i, n := range items {
		shapes[s.wayToText(n)]++
		links[s.tallies[n].link]++
		sizes[i] = s.tallies[n].text
	}
	slices.Sort(sizes)
	for _, n := range items {
		t, usual := s.tallies[n], sizes[len(sizes)/2]
		if links[t.link] > 2 {
			t.link = ""
		}
		weight := t.weight() * math.Sqrt(float64(min(t.text, usual))/float64(max(t.text, usual)))
		switch alike := shapes[s.wayToText(n)]; {
		case n.Data == "p" && usual > 120:
			weight = 0 // running text
		case len(items) > 1 && alike == 1, n.Data == "p", n.Data == "section" && (t.headings > 2 || len(items) < 6), len(items) == 1 && n.Data != "li" && n.Data != "tr" && t.text > 300:
			weight /= 5
		case t.link != "" && (alike > 2 || alike == 2 && links[t.link] == 1 && t.pictures > 0):
			linked += t.text
		}
		score += weight
	}
	// The few parts of a page, of which one has its title, are no list.
	if len(items) < 15 && slices.ContainsFunc(items, func(n *html.Node) bool { return s.titled[n] }) {
		score /= 10
	}
	return score, linked
}

// wayToText is the tags that lead to n's first text.
func (s *survey) wayToText(n *html.Node) string {
	for child := n.FirstChild; child != nil; child = child.NextSibling {
		if s.tallies[child].text > 0 {
			return child.Data + " " + s.wayToText(child)
		}
	}
	return ""
}
