package shopfront

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"apollobar/internal/document/markup"
	"apollobar/internal/shop/offer"
)

// What the ids and classes of elements call them.
var (
	titleNames        = phrases(`title, name, heading`)
	productNames      = phrases(`product, item, app, article, pdp`)
	partlyHiddenNames = phrases(`overflow, scroll*, backface, visually, sr, js, print, xs, sm, md, lg, xl, small, medium, large, mobile, phone, tablet, desktop, label, title`)
	iconNames         = phrases(`icon, logo, badge, flag`)
	buttonNames       = phrases(`btn, button, bouton, boton, botao, bottone, knop, knapp`)
	suggestionNames   = phrases(`related*, recommend*, similar*, upsell*, up sell*, crosssell*, cross sell*, also, recently viewed`)
	asideNames        = phrases(`modal, popup, popover, drawer, tooltip, minicart, mini cart, breadcrumb*, newsletter, accessor*, addon*, add on, warranty, sponsored`)
)

// nameOf returns the words of n's id and classes, as words does.
func nameOf(n *html.Node) string {
	name := append(make([]byte, 0, 128), ' ')
	for _, a := range n.Attr {
		if a.Key == "id" || a.Key == "class" || a.Key == "itemprop" || a.Key == "data-testid" {
			name = appendWords(name, a.Val)
		}
	}
	return string(name)
}

// identifierWords is words for a name in ASCII, which may be in camelCase.
func identifierWords(name string) string { return string(appendWords([]byte{' '}, name)) }

func appendWords(words []byte, name string) []byte {
	isLower := func(c byte) bool { return 'a' <= c && c <= 'z' }
	for i, c := range []byte(name + " ") {
		isUpper := 'A' <= c && c <= 'Z'
		inWord := isUpper || isLower(c) || '0' <= c && c <= '9'
		if words[len(words)-1] != ' ' && (!inWord || isUpper && isLower(name[i-1])) {
			words = append(words, ' ')
		}
		if inWord {
			words = append(words, c|' ') // in lower case
		}
	}
	return words
}

func isNamed(n *html.Node, names phraseList) bool { return len(n.Attr) > 0 && names.in(nameOf(n)) }

// isNamedNear reports whether n, or one of so many elements above it that do not hold the title, has one of the names.
func (p *Page) isNamedNear(n *html.Node, levels int, names phraseList) bool {
	for ; levels >= 0 && n != nil && !p.holdsTitle(n); n, levels = n.Parent, levels-1 {
		if isNamed(n, names) {
			return true
		}
	}
	return false
}

func isUnseen(n *html.Node) bool {
	if markup.NeverShown(n) || n.DataAtom == atom.Svg || markup.Hidden(n) {
		return true
	}
	for class := range strings.FieldsSeq(markup.Attr(n, "class")) {
		// A shop's own name for it, such as "shop-hidden".
		if hasSuffix(class, "-hidden", "-hide", "-display-none") && !partlyHiddenNames.in(words(class)) && !strings.Contains(class, ":") {
			return true
		}
	}
	return false
}

func hasSuffix(text string, suffixes ...string) bool {
	return slices.ContainsFunc(suffixes, func(suffix string) bool { return strings.HasSuffix(text, suffix) })
}

// isScripted reports whether a script decides if n is shown.
func isScripted(n *html.Node) bool {
	return slices.ContainsFunc(n.Attr, func(a html.Attribute) bool {
		return slices.Contains([]string{"v-if", "v-else", "v-else-if", "v-show", "x-show", "x-cloak", "ng-if", "ng-show"}, a.Key)
	})
}

// isElsewhere reports whether n, unless it holds the title, is no part of the product's own offer.
func isElsewhere(n *html.Node) bool {
	return markup.Surrounding(n) || IsSuggestion(n) || n.DataAtom == atom.Select || markup.Attr(n, "role") == "dialog" ||
		n.DataAtom == atom.Div && isNamed(n, asideNames)
}

// IsSuggestion reports whether n is named as a box of other products.
func IsSuggestion(n *html.Node) bool {
	return (n.DataAtom == atom.Div || n.DataAtom == atom.Section || n.DataAtom == atom.Aside || n.DataAtom == atom.Ul) && isNamed(n, suggestionNames)
}

// suggestedBy returns the boxes of other products that follow n, if it is a heading such as "You may also like".
func (p *Page) suggestedBy(n *html.Node) []*html.Node {
	if !slices.Contains([]atom.Atom{atom.H2, atom.H3, atom.H4, atom.H5}, n.DataAtom) || !suggestions.in(words(shortText(n, maxLabel))) {
		return nil
	}
	// The heading may have a box of its own, with a link to more.
	isHeader := func(text string) bool { return text != "" && !strings.ContainsFunc(text, unicode.IsDigit) }
	for isHeader(shortText(n.Parent, maxLabel)) && !p.holdsTitle(n.Parent) && n.Parent.Parent != nil {
		n = n.Parent
	}
	var boxes []*html.Node
	for n = n.NextSibling; n != nil; n = n.NextSibling {
		if n.Type != html.ElementNode || isUnseen(n) {
			continue
		}
		if len(boxes) > 0 && p.shapeOf(n) != p.shapeOf(boxes[0]) {
			break
		}
		boxes = append(boxes, n)
	}
	return boxes
}

// leadsAway reports whether n is a link to another page.
func (p *Page) leadsAway(n *html.Node) bool {
	href := strings.TrimSpace(markup.Attr(n, "href"))
	if n.DataAtom != atom.A || href == "" {
		return false
	}
	u, err := p.address.Parse(href)
	if err != nil || u.Opaque != "" || hasSuffix(strings.ToLower(u.Path), ".jpg", ".jpeg", ".png", ".webp", ".gif") {
		return false
	}
	// Some shops have one path for every product.
	return strings.TrimSuffix(u.Path, "/") != strings.TrimSuffix(p.address.Path, "/") || u.RawQuery != "" && u.RawQuery != p.address.RawQuery
}

func isPicture(n *html.Node) bool { return n.DataAtom == atom.Img && !isNamed(n, iconNames) }

// isSoldOutPicture reports whether n is a picture of the words "sold out".
func isSoldOutPicture(n *html.Node) bool {
	if n.DataAtom != atom.Img {
		return false
	}
	stock, vague := stockOf(labelOf(n))
	return stock == offer.SoldOut && !vague
}

// maxCard is the most bytes of text on the card of another product.
const maxCard = 400

// isOnCard reports whether n is in a small box, below top and without the
// title, that has another page's picture or heading.
func (p *Page) isOnCard(n, top *html.Node) bool {
	isPortrait := func(c *html.Node) bool { return isPicture(c) || headingWeight(c) > 0 || c.DataAtom == atom.H4 }
	var box *html.Node
	isSmall := func(n *html.Node) bool {
		return n.Type != html.ElementNode || n.FirstChild == nil || shortText(n, maxCard) != ""
	}
	for ; n != top && n != nil && !p.holdsTitle(n) && isSmall(n); n = n.Parent {
		if box = n; n.DataAtom == atom.Tr && p.isRowOfList(n) {
			return true
		}
	}
	isCardLink := func(a *html.Node) bool {
		if !p.leadsAway(a) {
			return false
		}
		u, _ := p.address.Parse(strings.TrimSpace(markup.Attr(a, "href")))
		return u.Host == p.address.Host && (markup.First(a, isPortrait) != nil || isPortrait(a.Parent))
	}
	return box != nil && (isCardLink(box) || markup.First(box, isCardLink) != nil)
}

// isRowOfList reports whether a table's row starts with a link to another page, as those of sellers and of models do.
func (p *Page) isRowOfList(row *html.Node) bool {
	cell := markup.First(row, func(*html.Node) bool { return true })
	link := markup.First(row, p.leadsAway)
	return link != nil && markup.Holds(cell, link) && markup.Text(link) == markup.Text(cell) && markup.Text(link) != markup.Text(row)
}

// minList is how many things of one shape make a list, of other products or of variants.
const minList = 3

// shapeOf is the same for elements that one template has made, and that are equally far from the title.
func (p *Page) shapeOf(n *html.Node) string {
	var shape strings.Builder
	for ; n != nil; n = n.Parent {
		if level, holdsTitle := p.aboveTitle[n]; holdsTitle {
			return shape.String() + strconv.Itoa(level)
		}
		if n.Type == html.ElementNode {
			class, _, _ := strings.Cut(strings.TrimSpace(markup.Attr(n, "class")), " ")
			shape.WriteString(n.Data + "." + strings.TrimRight(class, "0123456789") + " ")
		}
	}
	return shape.String()
}
