package markup

import (
	"context"
	"iter"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"apollobar/internal/document/prose"
)

// Surrounding reports whether n is a menu, header or footer that a site puts around every page.
func Surrounding(n *html.Node) bool {
	switch n.DataAtom {
	case atom.Nav:
		return true
	case atom.Header, atom.Footer:
		return !Within(n, func(a *html.Node) bool { return isMain(a) || a.DataAtom == atom.Article })
	}
	role := Attr(n, "role")
	return role == "navigation" || role == "banner" || role == "contentinfo"
}

// SkipsAhead reports whether n is a link such as "Skip to content": one to the page's main part, or one that says so in its markup.
func SkipsAhead(n *html.Node) bool {
	if n.DataAtom != atom.A || !strings.HasPrefix(Attr(n, "href"), "#") {
		return false
	}
	names := strings.ToLower(Attr(n, "href") + Attr(n, "class") + Content(n, len("skip to")))
	return strings.Contains(names, "main") || strings.Contains(names, "content") || strings.Contains(names, "skip")
}

func isMain(n *html.Node) bool { return n.DataAtom == atom.Main || Attr(n, "role") == "main" }

// Sparse is what a page with little to show holds, apart from its surroundings.
type Sparse struct {
	// Shown is the visible text, and Headings the part of it that is in headings.
	Shown, Headings string
	// Hidden is the text that a script may reveal, and Noscript the text for browsers that run none.
	Hidden, Noscript string
	// HidesHeading says that the page's h1 is in Hidden or Noscript, and none is shown.
	HidesHeading bool
}

// ReadSparse reads a page's main element if that holds any text, and otherwise
// all but its surroundings. It returns false if more than limit bytes are shown.
func ReadSparse(ctx context.Context, root *html.Node, limit int) (Sparse, bool) {
	if main := First(root, func(n *html.Node) bool { return isMain(n) && !Within(n, isInert) }); main != nil {
		s, short := readSparse(ctx, main, limit)
		// Some sites mark an empty element as main, and keep the page beside it.
		if !short || s != (Sparse{}) {
			return s, short
		}
	}
	return readSparse(ctx, root, limit)
}

func isInert(n *html.Node) bool { return layoutOf(n) == unseen }

func readSparse(ctx context.Context, scope *html.Node, limit int) (Sparse, bool) {
	shown, short := ShortContent(scope, limit)
	if !short {
		return Sparse{}, false
	}
	var headings, hidden, noscript []*html.Node
	var visit func(*html.Node)
	visit = func(n *html.Node) {
		switch {
		case Surrounding(n), isDialog(n):
		case n.DataAtom == atom.Noscript:
			noscript = append(noscript, n)
		case isInert(n):
		case Within(n, Hidden):
			hidden = append(hidden, n)
		case n.DataAtom == atom.H1:
			headings = append(headings, n)
		default:
			for child := range n.ChildNodes() {
				if child.Type == html.ElementNode && ctx.Err() == nil {
					visit(child)
				}
			}
		}
	}
	visit(scope)

	// To a parser that expects scripts to run, a noscript holds only source.
	var source strings.Builder
	for _, n := range noscript {
		source.WriteString("<div>" + Content(n, maxNoscript-min(maxNoscript-1, source.Len())) + "</div>")
	}
	s := Sparse{Shown: shown, Headings: Text(headings...), Hidden: revealed(hidden)}
	if tree, err := Parse(ctx, source.String()); err == nil {
		defer tree.Release()
		s.Noscript, hidden = Text(tree.Root), append(hidden, tree.Root)
	}
	for _, n := range hidden {
		s.HidesHeading = s.HidesHeading || s.Headings == "" && (IsH1(n) || First(n, IsH1) != nil)
	}
	return s, true
}

const maxNoscript = 1 << 20

// isDialog reports whether n opens over the page, and so is hidden with good reason.
func isDialog(n *html.Node) bool {
	_, popover := LookupAttr(n, "popover")
	return popover || n.DataAtom == atom.Dialog || strings.HasSuffix(Attr(n, "role"), "dialog")
}

// Title returns the page's name: the h1 that its title repeats, or else its title, or else its first h1.
func Title(root *html.Node, limit int) string {
	var title, heading string
	if n := First(root, func(n *html.Node) bool {
		return n.DataAtom == atom.Title && n.Namespace == "" || n.Namespace == xmlSpace && n.Data == "title"
	}); n != nil {
		title = oneLine(n, limit)
	}
	if n := First(root, func(n *html.Node) bool { return IsH1(n) && !Within(n, Surrounding) && !Within(n, Hidden) }); n != nil {
		heading = oneLine(n, limit)
	}
	if title == "" || heading != "" && strings.Contains(strings.ToLower(title), strings.ToLower(heading)) {
		return heading
	}
	return title
}

func oneLine(n *html.Node, limit int) string {
	text, _ := ShortText(n, 4*limit)
	return prose.Start(text, limit)
}

// IsHeading reports whether n is a heading of any level.
func IsHeading(n *html.Node) bool {
	return len(n.Data) == 2 && n.Data[0] == 'h' && '1' <= n.Data[1] && n.Data[1] <= '6'
}

// IsH1 reports whether n is a heading of the first level.
func IsH1(n *html.Node) bool { return n.DataAtom == atom.H1 }

// Headings yields the level and the first line of each heading that is shown in the nodes.
func Headings(nodes []*html.Node) iter.Seq2[int, string] {
	levels := []atom.Atom{atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6}
	return func(yield func(int, string) bool) {
		for _, top := range nodes {
			for n := range top.Descendants() {
				if level := slices.Index(levels, n.DataAtom); level >= 0 {
					text, _ := ShortText(n, maxValue)
					if line, _, _ := strings.Cut(text, "\n"); line != "" && !yield(level+1, line) {
						return
					}
				}
			}
		}
	}
}
