package content

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/net/html/atom"
)

// landmarks are the boxes by which the others are placed. Any may be nil.
type landmarks struct {
	// header and footer are the site's, and title is the page's own h1.
	header, footer, title *box
	// top is the site's header or, without one, its first menu.
	top *box
	// article has the title and nearly all the prose of a page that is one long text.
	article *box
}

// mostAbove is the most text that stands above a site's header.
const mostAbove = 700

// edge is a box that is called a header or a footer.
type edge struct {
	*box
	names  string
	inMain bool
}

func (p *page) findLandmarks() {
	var headers, footers []edge
	var titles []*box
	var visit func(parent *box, inMain, inPart bool)
	visit = func(parent *box, inMain, inPart bool) {
		for b := range p.children(parent) {
			inEdge := false
			switch {
			case b.isCut:
				continue
			case b.DataAtom == atom.H1 && b.titles > 0:
				titles = append(titles, b)
			case inPart || b.mains > 0 || p.holdsThePage(b) && b.before < b.text:
			case b.isNavigation() && !inMain && b.before <= mostAbove && len(titles) == 0:
				p.top = cmp.Or(p.top, b)
			case b.isCalled(atom.Header, "banner", "header", "masthead"):
				headers, inEdge = append(headers, edge{b, b.names(), inMain}), true
			case b.isCalled(atom.Footer, "contentinfo", "footer", "colophon"):
				footers, inEdge = append(footers, edge{b, b.names(), inMain}), true
			}
			visit(b, inMain || b.isMain(), inPart || inEdge || slices.Contains(hasOwnEdges, b.DataAtom) && b.mains == 0 && 2*b.text < p.boxes[0].text || b.DataAtom == atom.Article)
		}
	}
	visit(&p.boxes[0], false, false)

	p.header, p.footer = p.siteHeader(headers), p.siteFooter(footers)
	p.top = cmp.Or(p.header, p.top)
	// An h1 in the header is the site's name, unless the page has no other.
	if at := slices.IndexFunc(titles, func(b *box) bool { return p.header == nil || !p.header.holds(b) }); at >= 0 {
		p.title = titles[at]
	} else if len(titles) > 0 && (p.boxes[0].mains == 0 || p.isHome) {
		p.title = titles[0]
	}
	if !p.isHome {
		p.article = p.findArticle()
	}
}

// holdsThePage reports whether b has most of what there is to read, as when its end tag was left out.
func (p *page) holdsThePage(b *box) bool {
	const much = 1000
	return b.text-b.linked > max(much, (p.boxes[0].text-p.boxes[0].linked)/2) && !b.isLinks()
}

// hasOwnEdges are the elements whose header and footer are their own, and not the site's.
var hasOwnEdges = []atom.Atom{atom.Aside, atom.Nav, atom.Li, atom.Table, atom.Blockquote, atom.Figure, atom.Details, atom.Dialog}

// isCalled reports whether b has this tag or role, or else is a div with a name such as "site-footer".
func (b *box) isCalled(tag atom.Atom, role string, words ...string) bool {
	if b.DataAtom == tag || b.role() == role {
		return true
	}
	if b.links == 0 || b.DataAtom != atom.Div && b.DataAtom != atom.Section {
		return false
	}
	if !b.isNamed(words...) {
		return false
	}
	for name := range strings.FieldsSeq(b.names()) {
		for _, affix := range []string{"site", "global", "main", "wrapper", "wrap", "container", "section"} {
			name = strings.Trim(strings.TrimSuffix(strings.TrimPrefix(name, affix), affix), "-_")
		}
		if slices.Contains(words, name) {
			return true
		}
	}
	return false
}

// siteHeader is the first that leads elsewhere, if little comes before it.
func (p *page) siteHeader(headers []edge) *box {
	for _, h := range headers {
		if h.before > mostAbove && !p.isLabels(h.box) {
			break
		}
		if (!h.inMain || p.isLabels(h.box)) && p.isEdge(h, headers) {
			return h.box
		}
	}
	return nil
}

// siteFooter is the largest that no prose of the page's own follows.
func (p *page) siteFooter(footers []edge) (footer *box) {
	for _, f := range footers[max(0, len(footers)-4):] {
		after := p.boxes[0].text - f.before - f.text
		if (!f.inMain || f.links > 4 && f.isLinks()) && (after <= f.before || p.isLabels(f.box)) && p.isEdge(f, footers) && (footer == nil || f.text > footer.text) {
			footer = f.box
		}
	}
	return footer
}

// isEdge rules out the header of a card, which has others like it.
func (p *page) isEdge(e edge, all []edge) bool {
	isLike := func(other edge) bool {
		return other.box != e.box && other.names == e.names && other.DataAtom == e.DataAtom && other.Parent.Data == e.Parent.Data && e.Parent.DataAtom != atom.Body
	}
	return e.links > 2 && p.isLabels(e.box) || !slices.ContainsFunc(all[:min(len(all), 50)], isLike)
}

// findArticle goes down from the top for as long as one box keeps the title and nine tenths of the prose.
func (p *page) findArticle() *box {
	const long = 3500
	article := &p.boxes[0]
	own := article.tally
	for _, b := range []*box{p.top, p.footer} {
		if b != nil && !b.holds(p.title) {
			own = own.minus(b.tally)
		}
	}
	// Beside a listing or a product, prose is only the description.
	if own.prose < long || 5*own.prose < 3*own.text || 400*own.buttons > own.prose {
		return nil
	}
	for found := true; found; {
		found = false
		for b := range p.children(article) {
			if 10*b.prose >= 9*own.prose && (p.title == nil || b.holds(p.title)) {
				article, found = b, true
			}
		}
	}
	return article
}
