package quickhtml

import (
	"strings"
	"sync"
	"sync/atomic"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// drawing reads the svg element that start opens, if none of its tags leads back into HTML.
func (b *builder) drawing(start *html.Token) bool {
	outside := b.top
	for t, ok := *start, true; ok; t, ok = b.next() {
		switch t.Type {
		case html.TextToken:
			b.addText(t.Data)
		case html.StartTagToken, html.SelfClosingTagToken:
			if a := b.top.DataAtom; a == atom.Title || a == atom.Desc || !isDrawn(t.DataAtom) || b.depth > maxDepth {
				return false
			}
			b.openDrawn(&t)
			if t.Type == html.SelfClosingTagToken {
				b.close()
			}
		case html.EndTagToken:
			for !strings.EqualFold(b.top.Data, t.Data) {
				if b.close(); b.top == outside {
					return false
				}
			}
			b.close()
		}
		if b.top == outside {
			return true
		}
		// Only in a drawing is this text, and not a comment.
		if inside, found := strings.CutPrefix(b.rest, "<![CDATA["); found {
			data, rest, _ := strings.Cut(inside, "]]>")
			b.rest = rest
			if b.addText(data); strings.Contains(data, "&") {
				return false
			}
		}
	}
	return false
}

func (b *builder) openDrawn(t *html.Token) {
	b.open(t)
	b.top.Namespace, b.top.Data = "svg", spellingOf(t.Data).element
	for i := range b.top.Attr {
		a := &b.top.Attr[i]
		spelled := spellingOf(a.Key).attribute
		a.Namespace, a.Key = spelled.Namespace, spelled.Key
	}
}

// isDrawn reports whether a is a name that HTML does not know, or shares harmlessly with SVG.
func isDrawn(a atom.Atom) bool {
	return a == 0 || a == atom.Svg || a == atom.Title || a == atom.Desc || a == atom.Style || a == atom.Pattern || a == atom.Image
}

// spelling is how SVG writes a name that the lexer gives in lower case, such as viewBox.
type spelling struct {
	element   string
	attribute html.Attribute
}

const maxSpellings, maxSpelledName = 1000, 40

var (
	spellings     sync.Map
	spellingCount atomic.Int64
)

// spellingOf asks the full parser, which has the tables, and remembers its answer.
func spellingOf(name string) spelling {
	if known, ok := spellings.Load(name); ok {
		return known.(spelling)
	}
	s := spelling{name, html.Attribute{Key: name}}
	if len(name) > maxSpelledName {
		return s
	}
	name = strings.Clone(name) // or it would keep the page in memory
	s = spelling{name, html.Attribute{Key: name}}
	source := "<svg " + name + "><" + name + "/></svg>"
	if nodes, err := html.ParseFragment(strings.NewReader(source), &html.Node{Type: html.ElementNode, DataAtom: atom.Div, Data: "div"}); err == nil {
		svg := nodes[0]
		if s.attribute = svg.Attr[0]; svg.FirstChild != nil && svg.FirstChild.Type == html.ElementNode {
			s.element = svg.FirstChild.Data
		}
	}
	if spellingCount.Add(1) <= maxSpellings {
		spellings.Store(name, s)
	}
	return s
}
