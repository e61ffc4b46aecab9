// Package shopfront reads a product's page as a shopper does: it finds the
// title, the price beside it, the buy button and the stock line, and names them
// with selectors that should outlast a change of price or stock.
package shopfront

import (
	"cmp"
	"context"
	"net/url"
	"slices"
	"strings"
	"sync"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"apollobar/internal/document/markup"
)

// How many lines before and after the title are looked at.
const (
	linesBefore = 100
	linesAfter  = 200
)

// Bounds on the work that one line, and one look at an element, can make.
const (
	maxPieces = 30
	maxNodes  = 2000
)

// Page is what stands near the title of a product's page.
type Page struct {
	root    *html.Node
	address *url.URL
	title   *html.Node
	// aboveTitle has the elements that hold the title, each with how far up it is.
	aboveTitle map[*html.Node]int
	// lines are those near the title, which is at titleLine.
	lines     []line
	titleLine int

	// prices and signs are those of the product, the nearest first.
	prices []Amount
	signs  []sign
	// suggested has the boxes that follow a heading such as "You may also like".
	suggested map[*html.Node]bool
	rules     func() []displayRule
	choices   func() [][]Choice
}

// Read looks over the page at address. Name is the product's in its structured data, if it has one.
// Sheets has the text of those linked style sheets that were fetched, by their addresses.
// What it says after ctx has ended is not to be believed.
func Read(ctx context.Context, root *html.Node, address *url.URL, name string, sheets map[string]string) *Page {
	blank := Page{root: root, address: address, suggested: map[*html.Node]bool{}, choices: func() [][]Choice { return nil }}
	blank.rules = sync.OnceValue(func() []displayRule { return blank.displayRules(ctx, sheets) })
	// A page may repeat its title for another size of screen, far from the price.
	first := &blank
	for i, title := range blank.findTitles(name) {
		p := blank.around(title)
		if _, ok := p.Price(); ok {
			return p
		} else if i == 0 {
			first = p
		}
	}
	return first
}

// around returns the page with this title.
func (p Page) around(title *html.Node) *Page {
	p.title, p.aboveTitle = title, map[*html.Node]int{}
	for n := title; n != nil; n = n.Parent {
		p.aboveTitle[n] = len(p.aboveTitle)
	}
	lines := p.linesOf(p.root)
	if at := slices.IndexFunc(lines, func(l line) bool { return markup.Holds(title, l.pieces[0]) }); at >= 0 {
		from := max(0, at-linesBefore)
		p.lines, p.titleLine = lines[from:min(len(lines), at+linesAfter)], at-from
		p.prices = p.findPrices()
		p.signs = p.signsIn(p.lines, nil)
		slices.SortStableFunc(p.signs, func(a, b sign) int { return a.at.compare(b.at) })
	}
	p.choices = sync.OnceValue(p.findChoices)
	return &p
}

// Title returns the product's name as the page heads it, or "".
func (p *Page) Title() string { return shortText(cmp.Or(p.title, &html.Node{}), maxTitle) }

// place is where something stands in relation to the title.
type place struct {
	// level is how far up from the title the box is that holds both.
	level int
	// offset is in lines, and negative before the title.
	offset int
}

func (p *Page) placeOf(n *html.Node, line int) place {
	for n != nil && !p.holdsTitle(n) {
		n = n.Parent
	}
	return place{p.aboveTitle[n], line - p.titleLine}
}

func (p *Page) holdsTitle(n *html.Node) bool {
	_, holds := p.aboveTitle[n]
	return holds
}

// distance is in lines. A shopper reads on from the title sooner than back.
func (at place) distance() int { return max(at.offset, -3*at.offset) }

func (at place) compare(other place) int {
	return cmp.Or(at.level-other.level, at.distance()-other.distance())
}

// line is a line of text, or the label of a button or link.
type line struct {
	text string
	// pieces are its text nodes, or the element whose attribute is its text.
	pieces []*html.Node
	// control is the button that it labels, if it does.
	control *html.Node
}

// linesOf returns the lines in part, less those in its surroundings, dialogs and suggestions.
func (p *Page) linesOf(part *html.Node) []line {
	var lines []line
	var current line
	var text strings.Builder
	end := func() {
		if current.text = strings.Join(strings.Fields(text.String()), " "); len(current.pieces) > 0 {
			lines = append(lines, current)
		}
		current = line{control: current.control}
		text.Reset()
	}
	add := func(n *html.Node, piece string) {
		if piece = strings.TrimSpace(piece); piece != "" && len(current.pieces) < maxPieces {
			current.pieces = append(current.pieces, n)
			text.WriteString(piece + " ")
		}
	}
	var walk func(*html.Node)
	walk = func(n *html.Node) {
		holdsTitle := p.holdsTitle(n)
		switch {
		case n.Type == html.TextNode:
			add(n, n.Data)
		case n.Type == html.ElementNode && !holdsTitle && (isUnseen(n) || n != part && (p.suggested[n] || isElsewhere(n))):
		case current.control == nil && !holdsTitle && isControl(n):
			end()
			current.control = n
			for child := range n.ChildNodes() {
				walk(child)
			}
			if len(current.pieces) == 0 {
				add(n, labelOf(n))
			}
			end()
			current.control = nil
		case current.control == nil && isSoldOutPicture(n):
			end()
			add(n, labelOf(n))
			end()
		default:
			for _, box := range p.suggestedBy(n) {
				p.suggested[box] = true
			}
			breaks := current.control == nil && (markup.BreaksLine(n) || n == p.title)
			if breaks {
				end()
			}
			for child := range n.ChildNodes() {
				walk(child)
			}
			if breaks {
				end()
			}
		}
	}
	walk(part)
	end()
	return lines
}

// labelOf returns the words of a control that has no text.
func labelOf(n *html.Node) string {
	n = cmp.Or(markup.First(n, func(c *html.Node) bool { return c.DataAtom == atom.Img }), n)
	return cmp.Or(markup.Attr(n, "aria-label"), markup.Attr(n, "alt"), markup.Attr(n, "value"), markup.Attr(n, "title"))
}

// shortText returns n's text, or "" if that is longer than limit bytes or n is vast.
func shortText(n *html.Node, limit int) string {
	nodes := 0
	for range n.Descendants() {
		if nodes++; nodes > maxNodes {
			return ""
		}
	}
	if text, short := markup.ShortText(n, limit); short {
		return text
	}
	return ""
}
