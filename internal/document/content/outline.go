package content

import (
	"iter"
	"strings"
	"sync"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"apollobar/internal/document/markup"
)

// minParagraph is the fewest bytes of running text that count as prose.
const minParagraph = 95

// box is an element that shows something, with a tally of all that is in it.
type box struct {
	*html.Node
	tally
	// from and to are its offsets in the page's text, and before is how much of that comes before it, less any cookie notice.
	from, to, before int32
	// at is its own index, and end that of the first box that is not inside it.
	at, end int32
	// isCut says that the frame starts or ends at it.
	isCut bool
}

// tally counts text in bytes.
type tally struct {
	text, linked, prose   int32
	links, files, buttons int32
	// titles are the h1 elements that are no site's logo.
	titles, mains int32
}

func (t tally) minus(o tally) tally {
	return tally{
		t.text - o.text, t.linked - o.linked, t.prose - o.prose,
		t.links - o.links, t.files - o.files, t.buttons - o.buttons, t.titles - o.titles, t.mains - o.mains,
	}
}

// outline is a page's text and its boxes in order, made in one walk so that no rule needs another.
type outline struct {
	text  string
	boxes []box
	files []file

	// While it is being made, an open box has the total as it was at its start.
	total     tally
	open      []int32
	linkDepth int
	// running is the unlinked text of each open block that is in no block inside it.
	running []int32
}

// file is the name of a linked document, and where its link ends in the text.
type file struct {
	link   *html.Node
	name   string
	offset int32
}

// spareBoxes saves growing a large slice for every page.
var spareBoxes = sync.Pool{New: func() any { return new([]box) }}

func (o *outline) release() {
	clear(o.boxes[:cap(o.boxes)])
	spareBoxes.Put(new(o.boxes[:0]))
}

func outlineOf(root *html.Node) *outline {
	spare, _ := spareBoxes.Get().(*[]box)
	o := &outline{boxes: append(*spare, box{}), running: []int32{0}}
	o.text = markup.Follow(root, o)
	o.reach(len(o.text))
	o.boxes[0] = box{Node: root, tally: o.total, to: o.total.text, end: int32(len(o.boxes))}
	return o
}

// reach counts the text up to an offset.
func (o *outline) reach(offset int) {
	size := int32(offset) - o.total.text
	if o.total.text += size; o.linkDepth > 0 {
		o.total.linked += size
	} else {
		o.running[len(o.running)-1] += size
	}
}

func isLink(n *html.Node) bool { return n.DataAtom == atom.A && markup.Attr(n, "href") != "" }

func isButton(n *html.Node) bool {
	return n.DataAtom == atom.Button || n.DataAtom == atom.Select || n.DataAtom == atom.Input && markup.Attr(n, "type") == "submit"
}

// isBlank spares the work for pictures and the like, which are half of a page's elements.
func isBlank(n *html.Node) bool {
	return n.FirstChild == nil && n.DataAtom != atom.Input || n.Namespace != ""
}

// Enter opens a box.
func (o *outline) Enter(n *html.Node, offset int) {
	if isBlank(n) {
		return
	}
	o.reach(offset)
	at := int32(len(o.boxes))
	o.boxes, o.open = append(o.boxes, box{Node: n, tally: o.total, from: o.total.text, before: o.total.text, at: at}), append(o.open, at)
	switch {
	case isLink(n):
		o.total.links++
		o.linkDepth++
	case isButton(n):
		o.total.buttons++
		o.linkDepth++
	case n.DataAtom == atom.Main, markup.Attr(n, "role") == "main":
		o.total.mains++
	}
	if markup.BreaksLine(n) {
		o.running = append(o.running, 0)
	}
}

// Leave closes it, or drops it if it has nothing to count.
func (o *outline) Leave(n *html.Node, offset int) {
	if isBlank(n) {
		return
	}
	o.reach(offset)
	b := &o.boxes[o.open[len(o.open)-1]]
	o.open = o.open[:len(o.open)-1]
	switch {
	case isLink(n):
		if name := fileName(markup.Attr(n, "href")); name != "" {
			o.total.files++
			o.files = append(o.files, file{n, name, o.total.text})
		}
		o.linkDepth--
	case isButton(n):
		o.linkDepth--
	case n.DataAtom == atom.H1 && o.total.text-b.text > o.total.linked-b.linked:
		o.total.titles++
	}
	if markup.BreaksLine(n) {
		last := len(o.running) - 1
		if o.running[last] >= minParagraph {
			o.total.prose += o.running[last]
		}
		o.running = o.running[:last]
	}
	if b.tally, b.to, b.end = o.total.minus(b.tally), o.total.text, int32(len(o.boxes)); b.tally == (tally{}) {
		o.boxes = o.boxes[:b.at]
	}
}

func (o *outline) textOf(b *box) string { return o.text[b.from:b.to] }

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
func (o *outline) isLabels(b *box) bool {
	const longestLabel, sample = 36, 1000
	if !b.isLinks() || b.files > 0 || b.linked > longestLabel*(b.links+b.buttons) {
		return false
	}
	text, digits := o.textOf(b), 0
	text = text[:min(len(text), sample)]
	for i := range len(text) {
		if '0' <= text[i] && text[i] <= '9' {
			digits++
		}
	}
	return 30*digits <= len(text)
}

// names returns what the page's author calls b, in lower case.
func (b *box) names() string {
	return strings.ToLower(markup.Attr(b.Node, "id") + " " + markup.Attr(b.Node, "class"))
}

// isNamed reports whether b's id, class or label has one of the words, with or without a capital.
func (b *box) isNamed(words ...string) bool {
	for _, a := range b.Attr {
		if a.Key != "class" && a.Key != "id" && a.Key != "aria-label" {
			continue
		}
		for _, word := range words {
			if i := strings.Index(a.Val, word[1:]); i > 0 && a.Val[i-1]|0x20 == word[0] {
				return true
			}
		}
	}
	return false
}

func hasAny(text string, words ...string) bool {
	for _, word := range words {
		if strings.Contains(text, word) {
			return true
		}
	}
	return false
}
