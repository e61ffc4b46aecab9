package markup

import (
	"math"
	"strings"

	"golang.org/x/net/html"
)

// Text returns what a reader sees of the nodes: a line for each block, single
// spaces, and a prose.Seam where elements touch. A node that is never shown,
// such as a meta or a script, gives its content, since it was asked for by name.
func Text(nodes ...*html.Node) string {
	return (&reader{limit: math.MaxInt}).read(nodes)
}

// TextAndAttributes is Text with a line for the value of each XML attribute that counts.
func TextAndAttributes(which Attributes, nodes ...*html.Node) string {
	return (&reader{limit: math.MaxInt, attributes: which.count}).read(nodes)
}

// Follower is told of each element that is read, with how much text there is so far.
type Follower interface {
	Enter(n *html.Node, offset int)
	Leave(n *html.Node, offset int)
}

// Follow is Text, but not yet in NFC, which would move the offsets.
func Follow(root *html.Node, f Follower) string {
	r := reader{limit: math.MaxInt, follower: f}
	r.children(root)
	return r.out.String()
}

// revealed is Text as if a script had shown all that is hidden.
func revealed(nodes []*html.Node) string {
	return (&reader{limit: math.MaxInt, revealing: true, unframed: true}).read(nodes)
}

// ShortText returns Text(root), and false if that is longer than limit bytes.
func ShortText(root *html.Node, limit int) (string, bool) {
	return (&reader{limit: limit}).readShort(root)
}

// ShortContent is ShortText without what is Surrounding.
func ShortContent(root *html.Node, limit int) (string, bool) {
	return (&reader{limit: limit, unframed: true}).readShort(root)
}

func (r *reader) readShort(root *html.Node) (string, bool) {
	text := r.read([]*html.Node{root})
	return text, r.out.Len() <= r.limit
}

// Figures is Text for reading numbers. It leaves out what is crossed out, gives
// each table cell a line, and writes raised cents as superscript digits.
func Figures(nodes ...*html.Node) string {
	return (&reader{limit: math.MaxInt, figures: true}).read(nodes)
}

// FiguresInRows is Figures with a tab between a table's cells.
func FiguresInRows(nodes ...*html.Node) string {
	return (&reader{limit: math.MaxInt, figures: true, rows: true}).read(nodes)
}

// Value is Figures for a short value that is meant for machines, and so counts even if it is hidden.
func Value(n *html.Node) string {
	if Within(n, Hidden) {
		return strings.TrimSpace(Content(n, maxValue))
	}
	return (&reader{limit: maxValue, figures: true}).read([]*html.Node{n})
}

const maxValue = 500

// Content returns up to limit bytes of the text inside n as it was written, shown or not.
func Content(n *html.Node, limit int) string {
	var b strings.Builder
	for d := range n.Descendants() {
		if d.Type == html.TextNode {
			if b.WriteString(d.Data[:min(len(d.Data), limit-b.Len())]); b.Len() == limit {
				break
			}
		}
	}
	return b.String()
}
