package content

import (
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"apollobar/internal/document/markup"
	"apollobar/internal/document/prose"
	"apollobar/internal/plain"
)

// kept is how much content comes before b.
func (p *page) kept(b *box) int32 { return b.before - p.framed }

func (b *box) isNavigation() bool {
	return b.DataAtom == atom.Nav || slices.Contains([]string{"navigation", "menubar"}, b.role())
}

// isMenu reports whether b only leads elsewhere, by its markup, by its name or by its place at the top.
func (p *page) isMenu(b *box, in place) bool {
	const top = 200
	switch {
	case b.isNavigation():
		// On an index, the links under the title are what the page has to say.
		isIndex := p.follows(b) && (b.files > 0 || p.outweighsRest(b) && (in.main || !p.isLabels(b)))
		return !isIndex && !p.holdsThePage(b)
	case b.DataAtom == atom.A:
		return p.kept(b) == 0 && markup.SkipsAhead(b.Node)
	case b.DataAtom == atom.Select, b.DataAtom == atom.Label:
		return p.picksLanguage(b)
	case !p.isLabels(b):
		return false
	}
	switch {
	case in.main:
		return b.isNamed("breadcrumb")
	case b.isNamed("nav", "breadcrumb"):
		return true
	case b.isNamed("menu", "header", "footer"):
		return !p.follows(b) || !p.outweighsRest(b)
	}
	return b.links > 2 && p.kept(b)+b.text-b.linked <= top && p.title != nil && !p.follows(b)
}

// follows reports whether b comes after the page's title.
func (p *page) follows(b *box) bool { return p.title != nil && b.at > p.title.at }

func (p *page) outweighsRest(b *box) bool { return b.text > p.kept(b)+p.after(b) }

// after is how much text follows b, up to the site's footer.
func (p *page) after(b *box) int32 {
	end := p.boxes[0].text
	if p.footer != nil && p.footer.at >= b.end {
		end = p.footer.before
	}
	return end - b.before - b.text
}

var languageTag = plain.Pattern(`^[a-z]{2,3}(?:[-_][A-Za-z0-9]{2,4})*$`)

// picksLanguage reports whether b holds nothing but a choice of languages, by their tags.
func (p *page) picksLanguage(b *box) bool {
	options, tags, english := 0, 0, false
	for _, option := range p.boxes[b.at:b.end] {
		if option.DataAtom != atom.Option {
			continue
		}
		value := markup.Attr(option.Node, "value")
		if options++; languageTag().MatchString(value) {
			tags, english = tags+1, english || strings.HasPrefix(value, "en")
		}
	}
	return english && 4*tags >= 3*options
}

var relatedHeading = plain.Pattern(`(?i)^(?:(?:related|similar|recommended)\b.{0,25}|you (?:may|might) (?:also )?(?:like|enjoy|be interested in).{0,3}|` +
	`(?:customers|others|people) .{0,25}(?:bought|viewed).{0,10}|recently viewed.{0,10}|keep reading|read (?:more|next)|more (?:stories|articles|posts|like this)|` +
	`(?:ähnliche|verwandte) \pL+|\pL+ (?:similaires|relacionad[oa]s|correlati))$`)

// isRelated reports whether b lists other pages, after what this one is about.
// Teasers with prose of their own are in doubt.
func (p *page) isRelated(b *box) bool {
	const longestLink = 170
	if p.isHome || !p.follows(b) || b.links < 2 || b.files > 0 || b.prose > 0 || 3*b.linked < b.text || b.text > longestLink*b.links {
		return false
	}
	if b.isNamed("related", "recommendation", "similar", "upsell", "cross-sell", "crosssell", "recently-viewed") {
		return p.kept(b) > p.title.text
	}
	// The heading must open b, and be the only one of its rank there.
	for i := b.at + 1; i < b.end && p.boxes[i].before == b.before; i++ {
		if heading := &p.boxes[i]; heading.isHeading() && heading.text < 60 {
			isPeer := func(other box) bool { return other.DataAtom == heading.DataAtom && other.links == 0 }
			return p.kept(b) > p.title.text && relatedHeading().MatchString(prose.SingleSpaced(prose.Seamless(p.textOf(heading)))) && !slices.ContainsFunc(p.boxes[heading.end:b.end], isPeer)
		}
	}
	return false
}

func (b *box) isHeading() bool {
	return b.DataAtom == atom.H2 || b.DataAtom == atom.H3 || b.DataAtom == atom.H4 || b.DataAtom == atom.H5
}

// isBesideArticle reports whether b is the site's own, on a page that is one long text:
// it stands above the header or under the footer, or is links to other pages beside the text.
func (p *page) isBesideArticle(b *box, in place) bool {
	switch {
	case p.article == nil || b.links+b.buttons == 0 || b.files > 0:
		return false
	case p.top != nil && b.end <= p.top.at, p.footer != nil && b.at >= p.footer.end:
		return !in.main && b.text < p.article.text/4
	case b.DataAtom == atom.Aside:
		return b.isLinks()
	}
	return !in.article && !in.main && b.isLinks()
}

func (b *box) isAlert() bool { return b.role() == "alert" || b.role() == "status" }

func (p *page) holdsAlert(b *box) bool {
	return slices.ContainsFunc(p.boxes[b.at:b.end], func(inner box) bool { return inner.text > 0 && inner.isAlert() })
}

// keepNotices takes the announcements in the site's header back into the content.
// Above a long text, one that links to another page is an advertisement.
func (p *page) keepNotices(parent *box) {
	const sentence = 46
	for b := range p.children(parent) {
		switch {
		case b.isCut, b.isNavigation(), b.text == 0:
		case b.links > 2:
			p.keepNotices(b)
		case b.isAlert(), (p.article == nil || b.links == 0) && b.isNamed("alert", "announce", "notice", "banner", "emergency"),
			p.article == nil && b.DataAtom == atom.P && b.text-b.linked >= sentence:
			p.cut(b, false)
			p.framed -= b.text
		default:
			p.keepNotices(b)
		}
	}
}
