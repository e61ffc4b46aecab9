package markup

import (
	"cmp"
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/charset"
)

// xmlSpace is the namespace of every element from ParseXML. None has HTML's meaning.
const xmlSpace = "xml"

// ParseXML returns source as a tree that selectors can search: its names are in
// lower case and have no prefix. XPath gets them as written, from writtenName.
func ParseXML(ctx context.Context, source string) (*Tree, error) {
	if tooManyElements(source) {
		return nil, errTooManyElements
	}
	reader := newTagReader(ctx, trialJob{Source: source, XML: true})
	defer reader.look.Stop()
	tree, err := parseXML(reader)
	if reader.err != nil {
		return nil, reader.err
	}
	return tree, err
}

func parseXML(source io.Reader) (*Tree, error) {
	decoder := xml.NewDecoder(source)
	decoder.Strict = false
	decoder.Entity = xml.HTMLEntity
	decoder.CharsetReader = charset.NewReaderLabel

	root := &html.Node{Type: html.DocumentNode}
	parent, depth, complete := root, 0, false
	prefixes := prefixes{"http://www.w3.org/XML/1998/namespace": "xml"}
	for {
		token, err := decoder.Token()
		switch {
		case errors.Is(err, io.EOF):
			return &Tree{Root: root}, nil
		case err != nil && complete:
			// Hosts and plug-ins append scripts and warnings to a feed.
			return &Tree{Root: root}, nil
		case err != nil:
			return nil, fmt.Errorf("is not readable XML (%w)", err)
		}
		switch token := token.(type) {
		case xml.StartElement:
			if depth++; depth > maxDepth {
				return nil, errTooDeep
			}
			n := prefixes.element(token)
			parent.AppendChild(n)
			parent = n
		case xml.EndElement:
			// The decoder pairs every end with a start.
			complete = complete || depth == 1 && isFeed(parent)
			parent, depth = parent.Parent, depth-1
		case xml.CharData:
			parent.AppendChild(&html.Node{Type: html.TextNode, Data: string(token)})
		}
	}
}

// prefixes gives the prefix of each namespace, which the decoder replaces with its address.
type prefixes map[string]string

// element keeps each attribute's written name as its Namespace, and where it differs, its own in a last attribute with no Key.
func (p prefixes) element(token xml.StartElement) *html.Node {
	for _, a := range token.Attr {
		if prefix, known := p[a.Value]; a.Name.Space == "xmlns" && (!known || prefix != "") {
			p[a.Value] = a.Name.Local
		} else if a.Name.Local == "xmlns" {
			p[a.Value] = ""
		}
	}
	n := &html.Node{Type: html.ElementNode, Namespace: xmlSpace, Data: strings.ToLower(token.Name.Local)}
	for _, a := range token.Attr {
		n.Attr = append(n.Attr, html.Attribute{Namespace: p.written(a.Name), Key: strings.ToLower(a.Name.Local), Val: a.Value})
	}
	if written := p.written(token.Name); written != n.Data {
		n.Attr = append(n.Attr, html.Attribute{Namespace: written})
	}
	return n
}

func (p prefixes) written(name xml.Name) string {
	prefix, declared := p[name.Space]
	if !declared {
		prefix = name.Space
	}
	if prefix == "" {
		return name.Local
	}
	return prefix + ":" + name.Local
}

// writtenName returns the name of an XML element, or of one of its attributes, with its case and prefix.
func writtenName(n *html.Node, attr int) string {
	if attr != onNode {
		return n.Attr[attr].Namespace
	}
	if last := len(n.Attr) - 1; last >= 0 && n.Attr[last].Key == "" {
		return n.Attr[last].Namespace
	}
	return n.Data
}

// Attributes says which XML elements' attributes count as text.
type Attributes int

const (
	// OfEmptyElements are all that their element has to say. Those in a feed are
	// not among them, or every feed would contain "alternate" and "text/html".
	OfEmptyElements Attributes = iota
	// AllAttributes count where any difference does.
	AllAttributes
	// NoAttributes count at all.
	NoAttributes
)

func (a Attributes) count(n *html.Node) bool {
	return a == AllAttributes || a == OfEmptyElements && n.FirstChild == nil && !Within(n, isFeed)
}

func isFeed(n *html.Node) bool { return n.Data == "rss" || n.Data == "feed" }

// isData reports whether a says something, and does not just declare a name.
func isData(a html.Attribute) bool {
	return a.Key != "" && a.Namespace != "xmlns" && !strings.HasPrefix(a.Namespace, "xmlns:")
}

// dataByName returns the attributes of an XML element in an order that does not depend on how they were written.
func dataByName(n *html.Node) []html.Attribute {
	data := slices.DeleteFunc(slices.Clone(n.Attr), func(a html.Attribute) bool { return !isData(a) })
	slices.SortFunc(data, func(a, b html.Attribute) int { return cmp.Compare(a.Namespace, b.Namespace) })
	return data
}
