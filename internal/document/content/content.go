// Package content tells a page's own content from the frame that its site puts around it: menus,
// header and footer, cookie dialog and lists of related pages. A part that is in doubt is content.
package content

import (
	"net/url"
	"strings"

	"golang.org/x/net/html"
)

// Frame is the parts of a page that are not its content.
type Frame struct {
	// edges are true where the frame starts, and false where content starts again within it.
	edges map[*html.Node]bool
	// spans are those elements' places in the page's text.
	spans []span
	text  string
	files []file
}

type span struct {
	from, to int32
	framed   bool
}

// Has reports whether n is in the frame.
func (f Frame) Has(n *html.Node) bool {
	for ; n != nil; n = n.Parent {
		if framed, isEdge := f.edges[n]; isEdge {
			return framed
		}
	}
	return false
}

// FrameOf finds the frame of the page at an address, which may be empty. It never takes all of the page.
func FrameOf(root *html.Node, address string) Frame {
	p := page{outline: outlineOf(root), frame: Frame{edges: map[*html.Node]bool{}}, isHome: isHome(address)}
	defer p.release()
	p.dropCookieNotices()
	p.findLandmarks()
	if p.divide(&p.boxes[0], place{}); p.framed >= p.boxes[0].text {
		p.frame = Frame{}
	}
	p.frame.text, p.frame.files = p.text, p.files
	return p.frame
}

// isHome reports whether the address is a site's front page, where a banner or a list of links is as likely the news as anything.
func isHome(address string) bool {
	u, err := url.Parse(address)
	if err != nil || u.Host == "" || u.RawQuery != "" {
		return false
	}
	path := strings.Trim(u.Path, "/")
	return len(path) <= len("en") || strings.HasPrefix(path, "index.")
}

// page is the search for one page's frame.
type page struct {
	*outline
	frame Frame
	landmarks
	isHome bool
	// framed is how much of the text so far is in the frame.
	framed int32
}

// place is what a box is inside of.
type place struct{ main, article bool }

// divide sorts what is inside a box.
func (p *page) divide(parent *box, within place) {
	for b := range p.children(parent) {
		in := place{within.main || b.isMain(), within.article || b == p.article}
		switch {
		case b.isCut:
		case b.mains > 0 && !within.main, b.holds(p.article), b.holds(p.title) && !b.isNavigation():
			p.divide(b, in)
		case b == p.header, b != p.footer && p.isMenu(b, in):
			p.leaveOut(b)
			p.keepNotices(b)
		case b == p.footer, p.isRelated(b), p.isBesideArticle(b, in) && !p.holdsAlert(b):
			p.leaveOut(b)
		default:
			p.divide(b, in)
		}
	}
}

func (p *page) leaveOut(b *box) {
	p.cut(b, true)
	p.framed += b.text
}

func (p *page) cut(b *box, framed bool) {
	b.isCut, p.frame.edges[b.Node] = true, framed
	p.frame.spans = append(p.frame.spans, span{b.from, b.to, framed})
}
