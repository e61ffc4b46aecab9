package markup

import (
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/charset"

	"apollobar/internal/judge/heap"
)

// xmlSpace is the namespace of every element from ParseXML. None has HTML's meaning.
const xmlSpace = "xml"

// ParseXML returns source as a tree that selectors can search: its names are in
// lower case and have no prefix.
func ParseXML(ctx context.Context, source string) (*Tree, error) {
	if tooManyElements(source) {
		return nil, errTooManyElements
	}
	ctx, stop := heap.Limit(ctx, len(source))
	defer stop()
	decoder := xml.NewDecoder(&tagReader{ctx, source})
	decoder.Strict = false
	decoder.Entity = xml.HTMLEntity
	decoder.CharsetReader = charset.NewReaderLabel

	root := &html.Node{Type: html.DocumentNode}
	parent, depth, complete := root, 0, false
	for {
		token, err := decoder.Token()
		switch {
		case errors.Is(err, io.EOF):
			return &Tree{Root: root}, nil
		case ctx.Err() != nil:
			return nil, context.Cause(ctx)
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
			n := &html.Node{Type: html.ElementNode, Namespace: xmlSpace, Data: strings.ToLower(token.Name.Local)}
			for _, a := range token.Attr {
				n.Attr = append(n.Attr, html.Attribute{Key: strings.ToLower(a.Name.Local), Val: a.Value})
			}
			parent.AppendChild(n)
			parent = n
		case xml.EndElement:
			// The decoder pairs every end with a start.
			complete = complete || depth == 1 && (parent.Data == "rss" || parent.Data == "feed")
			parent, depth = parent.Parent, depth-1
		case xml.CharData:
			parent.AppendChild(&html.Node{Type: html.TextNode, Data: string(token)})
		}
	}
}
