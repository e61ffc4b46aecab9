package locate

import (
	"slices"

	"golang.org/x/net/html"

	"apollobar/internal/document"
	"apollobar/internal/document/markup"
	"apollobar/internal/plain"
)

var listName = plain.Pattern(`(?i)(?:list|listings?|results|items|jobs|vacancies|openings|positions|events|slots|appointments|offers|posts|products)(?:$| )`)

// isContainer reports whether n is made for holding a list, by its tag or by its name.
func isContainer(n *html.Node) bool {
	return slices.Contains([]string{"ul", "ol", "tbody"}, n.Data) || markup.Attr(n, "role") == "list" || (n.Data == "div" || n.Data == "section") && isNamedAsList(n)
}

func isNamedAsList(n *html.Node) bool {
	return listName().MatchString(markup.Attr(n, "id") + " " + markup.Attr(n, "class"))
}

// noteEmpty notes n, which stands under a heading, if it is a list with no items, or with only a note that says so.
func (s *survey) noteEmpty(n *html.Node, shown []*html.Node) bool {
	if s.tallies[n].text > 2*document.MaxNote || n.Data == "tbody" || n.Data != "table" && !isContainer(n) {
		return false
	}
	// In a box, the items may come in a list or a table of their own.
	step := " :not(ul,ol,table,tbody)"
	switch {
	case n.Data == "table":
		step, shown = " tr:haschild(td)", nil
		for row := range n.Descendants() {
			if row.Data == "tr" && s.tallies[row].text > 0 && hasCells(row) {
				shown = append(shown, row)
			}
		}
	case n.Data == "ul", n.Data == "ol":
		step = " > li"
	case len(shown) > 0 && markup.IsHeading(shown[0]):
		step, shown = step+":not("+shown[0].Data+")", shown[1:]
	}
	g := &group{parents: []*html.Node{n}, score: noteScore}
	switch {
	case len(shown) == 1 && document.MaySayNone(shown[0]) && !isContainer(shown[0]):
		step += ":not(" + containing(shown[0]) + ")"
	case len(shown) > 0, n.Data != "table" && markup.First(n, isList) != nil:
		return false
	case document.MaySayNone(n), document.MaySayNone(elementBeside(n, previous)), document.MaySayNone(elementBeside(n, next)):
	case n.Data == "table" || s.tallies[n].text == 0 && s.tallies[n].pictures == 0:
		g.score = emptyScore
	default:
		return false
	}
	if step[1] == ':' && slices.ContainsFunc(slices.Collect(n.Descendants()), func(c *html.Node) bool { return c.Parent != n && s.tallies[c].text > 0 }) {
		step = " >" + step // or a part of the note or the heading would match
	}
	g.steps, s.groups = []string{step}, append(s.groups, g)
	return true
}

func isList(n *html.Node) bool { return n.Data == "ul" || n.Data == "ol" || n.Data == "table" }

func hasCells(row *html.Node) bool {
	return markup.First(row, func(c *html.Node) bool { return c.Data == "td" }) != nil
}
