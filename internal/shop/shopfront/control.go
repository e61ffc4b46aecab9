package shopfront

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"apollobar/internal/document/markup"
)

// A shop's markup is mostly in English, whatever the language of its pages.

// purposeOf returns the words that say what a control or a form does, as words gives them.
func purposeOf(n *html.Node) string {
	purpose := []byte(nameOf(n))
	for _, a := range n.Attr {
		if a.Key == "name" || a.Key == "action" || a.Key == "onclick" || strings.HasPrefix(a.Key, "data-") {
			purpose = appendWords(purpose, a.Key+" "+a.Val[:min(len(a.Val), maxLabel)])
		}
	}
	return string(purpose)
}

// formOf returns the form that n is in, or nil.
func formOf(n *html.Node) *html.Node {
	for n != nil && n.DataAtom != atom.Form {
		n = n.Parent
	}
	return n
}

func submits(n *html.Node) bool {
	kind := strings.ToLower(markup.Attr(n, "type"))
	return (kind == "submit" || kind == "image" || kind == "" && n.DataAtom == atom.Button) && formOf(n) != nil
}

// isForCart reports whether the markup of a control says that it takes an order.
func isForCart(n *html.Node) bool {
	purpose := purposeOf(n)
	return !otherControlNames.in(purpose) && (addToCartNames.in(purpose) || add.in(purpose) && submits(n) && addToCartNames.in(purposeOf(formOf(n))))
}

// asksForAddress reports whether a control is for leaving an address, to be told when the product is back.
func (p *Page) asksForAddress(n *html.Node) bool {
	if p.isNamedNear(n, 1, priceNames) {
		return false
	}
	if notifyNames.in(purposeOf(n)) || p.isNamedNear(n, 2, notifyNames) {
		return true
	}
	form := formOf(n)
	if form == nil || p.holdsTitle(form) || !submits(n) {
		return false
	}
	has := func(test func(*html.Node) bool) bool { return markup.First(form, test) != nil }
	// A newsletter's form names no product, and that for a review or a question has a box to write in.
	return has(func(c *html.Node) bool { return markup.Attr(c, "type") == "email" }) && !has(func(c *html.Node) bool { return c.DataAtom == atom.Textarea }) &&
		(notifyNames.in(purposeOf(form)) || has(func(c *html.Node) bool { return productFields.in(identifierWords(markup.Attr(c, "name"))) }))
}

// isControl reports whether n is a button, or is made to work as one.
func isControl(n *html.Node) bool {
	switch n.DataAtom {
	case atom.Button:
		return true
	case atom.Input:
		return slices.Contains([]string{"submit", "button", "image"}, strings.ToLower(markup.Attr(n, "type")))
	case atom.A:
		if strings.HasPrefix(markup.Attr(n, "href"), "javascript:") || markup.Attr(n, "onclick") != "" || isNamed(n, cartNames) {
			return shortText(n, maxLabel) != ""
		}
	}
	if n.Type != html.ElementNode || markup.Attr(n, "role") != "button" && !isNamed(n, buttonNames) {
		return false
	}
	// The box around a button is often named after it.
	isInner := func(c *html.Node) bool {
		return c.DataAtom == atom.Button || c.DataAtom == atom.Input || c.DataAtom == atom.A
	}
	return shortText(n, maxLabel) != "" && markup.First(n, isInner) == nil
}

// isDisabled reports whether n is a control that cannot be pressed, or makes those in it so.
func isDisabled(n *html.Node) bool {
	return isOff(n) || hasState(n, disabledNames) && (n.DataAtom == atom.Input || isNamed(n, buttonNames) || isControl(n))
}

// isOff is isDisabled by n's attributes alone.
func isOff(n *html.Node) bool {
	return slices.ContainsFunc(n.Attr, func(a html.Attribute) bool {
		// A whole page is inert behind a dialog, which says nothing of its stock.
		return a.Key == "disabled" || a.Key == "inert" && isControl(n) || a.Key == "aria-disabled" && a.Val == "true" ||
			a.Key == "data-disabled" && (a.Val == "" || a.Val == "true") || a.Key == "data-available" && a.Val == "false"
	})
}

// hasState reports whether one of n's classes has one of the names.
func hasState(n *html.Node, names phraseList) bool {
	for class := range strings.FieldsSeq(markup.Attr(n, "class")) {
		// "disabled:grey" is how it would look if it were.
		if name := identifierWords(class); !strings.Contains(class, ":") && names.in(name) {
			return true
		}
	}
	return false
}
