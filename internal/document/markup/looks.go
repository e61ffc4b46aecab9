package markup

import "golang.org/x/net/html"

// Struck reports whether n is shown crossed out, as an old price is.
func Struck(n *html.Node) bool { return struck(n) }

// NeverShown reports whether n is of a kind that is not displayed, such as a script.
func NeverShown(n *html.Node) bool { return layoutOf(n) == unseen }

// BreaksLine reports whether n's text stands on lines, or in a cell, of its own.
func BreaksLine(n *html.Node) bool { return layoutOf(n) == block || layoutOf(n) == cell }
