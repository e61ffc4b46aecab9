package content

import (
	"iter"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"apollobar/internal/document/markup"
)

// minParagraph is the fewest bytes of running text that count as prose.
const minParagraph = 80

// box is an element that shows something, with a tally of all that is in it.
type box struct {
	*html.Node
	tally
	// before is how much text comes before it on the page.
	before int32
	// at is its own index, and end that of the first box that is not inside it.
	at, end int32
}

// tally counts text in bytes, without its spaces.
type tally struct {
	text, linked, prose, digits int32
	links, files, buttons       int32
	// titles are the h1 elements that are no site's logo.
	titles, mains int32
}

func (t tally) minus(o tally) tally {
	return tally{
		t.text - o.text, t.linked - o.linked, t.prose - o.prose, t.digits - o.digits,
		t.links - o.links, t.files - o.files, t.buttons - o.buttons, t.titles - o.titles, t.mains - o.mains,
	}
}

// outline is a page's boxes in order, so that no rule has to walk the tree again.
type outline struct {
	boxes []box
	total tally
}

// add measures n and what it holds. It returns how much unlinked text n puts on the line that it stands in.
func (o *outline) add(n *html.Node, inLink bool) (running int32) {
	at, start := len(o.boxes), o.total
	o.boxes = append(o.boxes, box{Node: n, before: start.text, at: int32(at)})
	switch {
	case n.DataAtom == atom.A && markup.Attr(n, "href") != "":
		inLink = true
		o.total.links++
		if fileName(n) != "" {
			o.total.files++
		}
	case n.DataAtom == atom.Button, n.DataAtom == atom.Select, n.DataAtom == atom.Input && markup.Attr(n, "type") == "submit":
		inLink = true
		o.total.buttons++
	case n.DataAtom == atom.Main, markup.Attr(n, "role") == "main":
		o.total.mains++
	}
	for child := n.FirstChild; child != nil; child = child.NextSibling {
		switch {
		case child.Type == html.TextNode:
			size := o.count(child.Data)
			if inLink {
				o.total.linked += size
			} else {
				running += size
			}
		case child.Type != html.ElementNode, child.FirstChild == nil && child.DataAtom != atom.Input, child.DataAtom == atom.Svg:
		case !markup.NeverShown(child) && !markup.Hidden(child):
			running += o.add(child, inLink)
		}
	}
	if n.DataAtom == atom.H1 && o.total.text-start.text > o.total.linked-start.linked {
		o.total.titles++
	}
	if running > 0 && markup.BreaksLine(n) {
		if running >= minParagraph {
			o.total.prose += running
		}
		running = 0
	}
	if o.total == start && at > 0 {
		o.boxes = o.boxes[:at]
		return 0
	}
	o.boxes[at].tally, o.boxes[at].end = o.total.minus(start), int32(len(o.boxes))
	return running
}

func (o *outline) count(text string) (size int32) {
	var digits int32
	for i := range len(text) {
		if c := text[i]; c > ' ' {
			size++
			if c-'0' <= 9 {
				digits++
			}
		}
	}
	o.total.text += size
	o.total.digits += digits
	return size
}

// holds reports whether inner is b, or inside it.
func (b *box) holds(inner *box) bool { return inner != nil && b.at <= inner.at && inner.at < b.end }

// children yields the boxes directly inside b.
func (o *outline) children(b *box) iter.Seq[*box] {
	return func(yield func(*box) bool) {
		for i := b.at + 1; i < b.end && yield(&o.boxes[i]); {
			i = o.boxes[i].end
		}
	}
}

func (b *box) role() string { return markup.Attr(b.Node, "role") }

func (b *box) isMain() bool { return b.mains > 0 && (b.DataAtom == atom.Main || b.role() == "main") }

// isLinks reports whether b is mostly links.
func (b *box) isLinks() bool { return b.links >= 2 && 3*b.linked >= 2*b.text }

// isLabels reports whether b is links of a word or three, unlike headlines, offers and downloads.
func (b *box) isLabels() bool {
	const longestLabel = 30
	return b.isLinks() && b.files == 0 && b.linked <= longestLabel*(b.links+b.buttons) && 25*b.digits <= b.text
}

// names returns what the page's author calls b, in lower case.
func (b *box) names() string {
	var names string
	for _, a := range b.Attr {
		if a.Key == "id" || a.Key == "class" || a.Key == "aria-label" {
			names += " " + a.Val
		}
	}
	return strings.ToLower(names)
}

func hasAny(text string, words ...string) bool {
	for _, word := range words {
		if strings.Contains(text, word) {
			return true
		}
	}
	return false
}
