package markup

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
	"golang.org/x/text/unicode/norm"

	"apollobar/internal/document/prose"
)

// gap is what is owed before the next character. The wider of two wins.
type gap int

const (
	noGap gap = iota
	seam
	space
	tab
	newline
)

type reader struct {
	figures    bool
	rows       bool
	unframed   bool
	attributes func(*html.Node) bool
	follower   Follower
	revealing  bool
	limit      int

	out          strings.Builder
	owed         gap
	preformatted bool
}

func (r *reader) read(nodes []*html.Node) string {
	for _, n := range nodes {
		r.owe(newline)
		r.picked(n)
	}
	return norm.NFC.String(r.out.String())
}

func (r *reader) picked(n *html.Node) {
	switch {
	case n.Type == html.RawNode:
		r.write(n.Data)
	case n.Type == html.TextNode:
		if layoutOf(n.Parent) == unseen || !r.skipsWithin(n.Parent) {
			r.write(n.Data)
		}
	case n.Type != html.ElementNode:
		r.children(n)
	case n.DataAtom == atom.Meta:
		r.write(Attr(n, "content"))
	case n.DataAtom == atom.Link:
		r.write(Attr(n, "href"))
	case n.DataAtom == atom.Input && strings.EqualFold(Attr(n, "type"), "hidden"):
		r.write(Attr(n, "value"))
	case n.DataAtom == atom.Head:
		if title := First(n, func(c *html.Node) bool { return c.DataAtom == atom.Title }); title != nil {
			r.children(title)
		}
	case layoutOf(n) == unseen:
		r.children(n)
	case r.skipsWithin(n):
	case n.DataAtom == atom.Img:
		r.write(Attr(n, "alt"))
	default:
		before := r.out.Len()
		if r.element(n); r.out.Len() == before {
			r.write(Attr(n, "content"))
		}
	}
}

func (r *reader) skips(n *html.Node, l layout) bool {
	return l == unseen || !r.revealing && Hidden(n) || r.figures && struck(n) || r.unframed && (Surrounding(n) || r.out.Len() == 0 && SkipsAhead(n))
}

func (r *reader) skipsWithin(n *html.Node) bool {
	return Within(n, func(a *html.Node) bool { return r.skips(a, layoutOf(a)) })
}

func (r *reader) children(parent *html.Node) {
	for n := parent.FirstChild; n != nil && r.out.Len() <= r.limit; n = n.NextSibling {
		switch n.Type {
		case html.TextNode:
			r.write(n.Data)
		case html.ElementNode:
			r.element(n)
		}
	}
}

func (r *reader) element(n *html.Node) {
	l := layoutOf(n)
	if r.skips(n, l) {
		if r.figures {
			r.owe(seam)
		}
		return
	}
	if r.figures && raised(n) && r.writeCents(n) {
		return
	}
	edge := seam
	switch {
	case l == cell && r.rows:
		edge = tab
	case l == block, l == cell && r.figures:
		edge = newline
	case l == cell:
		edge = space
	case l == formatting && !r.figures:
		edge = noGap
	}
	if r.follower != nil {
		r.follower.Enter(n, r.out.Len())
	}
	r.owe(edge)
	switch {
	case edge == noGap && r.owed == noGap && followsAnother(n):
		r.owe(seam)
	case n.DataAtom == atom.Input:
		r.write(inputText(n))
	case n.Namespace == xmlSpace && r.attributes != nil && r.attributes(n):
		for _, a := range dataByName(n) {
			r.write(a.Val)
			r.owe(newline)
		}
	}
	outer := r.preformatted
	r.preformatted = outer || n.DataAtom == atom.Pre || n.DataAtom == atom.Textarea
	r.children(n)
	r.preformatted = outer
	if r.follower != nil {
		r.follower.Leave(n, r.out.Len())
	}
	r.owe(edge)
}

// followsAnother reports whether the formatting element n touches one before it,
// and is a piece of its own: editors also cut a single word in two that way.
func followsAnother(n *html.Node) bool {
	before := n.PrevSibling
	for before != nil && before.Type == html.CommentNode {
		before = before.PrevSibling
	}
	if before == nil || before.Type != html.ElementNode {
		return false
	}
	left, right := Content(before, maxValue), Content(n, maxValue)
	last, _ := utf8.DecodeLastRuneInString(left)
	first, size := utf8.DecodeRuneInString(right)
	second, _ := utf8.DecodeRuneInString(right[size:])
	capitalized := unicode.IsUpper(first) && (!unicode.IsUpper(last) || unicode.IsLower(second))
	return capitalized || strings.Contains(left, " ") && strings.Contains(right, " ") && !unicode.IsMark(first)
}

func inputText(n *html.Node) string {
	switch strings.ToLower(Attr(n, "type")) {
	case "hidden", "password", "checkbox", "radio", "file", "range", "color":
		return ""
	case "image":
		return Attr(n, "alt")
	}
	return Attr(n, "value")
}

// writeCents writes n in superscript if it holds only cents, or only a footnote's number.
func (r *reader) writeCents(n *html.Node) bool {
	digits := strings.TrimSpace(Content(n, maxValue))
	isFootnote := len(digits) == 1 && n.DataAtom == atom.Sup
	if len(digits) != 2 && !isFootnote || strings.Trim(digits, "0123456789") != "" {
		return false
	}
	// With no number before it, it is a number in its own right.
	before := strings.TrimRightFunc(r.out.String(), func(c rune) bool {
		return c == '.' || c == ',' || c == ' ' || c == prose.Seam || unicode.Is(unicode.Sc, c)
	})
	if last, _ := utf8.DecodeLastRuneInString(before); !unicode.IsDigit(last) {
		return false
	}
	r.owed = noGap
	for _, digit := range digits {
		r.out.WriteRune([]rune("⁰¹²³⁴⁵⁶⁷⁸⁹")[digit-'0'])
	}
	return true
}

func (r *reader) owe(g gap) { r.owed = max(r.owed, g) }

func (r *reader) write(text string) {
	for text != "" && r.out.Len() <= r.limit {
		c, size := utf8.DecodeRuneInString(text)
		switch {
		case c == '\n' && r.preformatted:
			r.owe(newline)
		case unicode.IsSpace(c):
			r.owe(space)
		case unicode.IsControl(c), prose.Invisible(c):
		default:
			if r.out.Len() > 0 {
				r.out.WriteString([...]string{seam: string(prose.Seam), space: " ", tab: "\t", newline: "\n"}[r.owed])
			}
			size += plainRun(text[size:min(len(text), size+maxValue)])
			r.owed = noGap
			r.out.WriteString(text[:size])
		}
		text = text[size:]
	}
}

// plainRun returns how much of the start of text needs no change: ASCII words and the single spaces between them.
func plainRun(text string) int {
	end := 0
	for i := range len(text) {
		if c := text[i]; ' ' < c && c <= '~' {
			end = i + 1
		} else if c != ' ' || i > end {
			break
		}
	}
	return end
}
