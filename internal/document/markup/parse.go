// Package markup parses HTML and XML, and reads them as a person sees them.
package markup

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"golang.org/x/net/html"

	"apollobar/internal/document/quickhtml"
	"apollobar/internal/judge/heap"
)

const (
	maxElements = 1_000_000
	// maxDepth is also the limit of html.Parse.
	maxDepth = 512
)

// The limits on a document's shape.
var (
	errTooManyElements = errors.New("has more than 1,000,000 elements")
	errTooDeep         = errors.New("nests its elements more than 512 deep")
)

// Tree is a parsed document.
type Tree = quickhtml.Tree

// Parse returns the tree that a browser would build from source.
func Parse(ctx context.Context, source string) (*Tree, error) {
	if tooManyElements(source) {
		return nil, errTooManyElements
	}
	if tree, ok := quickhtml.Parse(source); ok {
		return tree, nil
	}
	// Unclosed formatting tags are copied into every later block, so a small page can make a vast tree.
	ctx, stop := heap.Limit(ctx, len(source))
	defer stop()
	root, err := html.Parse(&tagReader{ctx, source})
	switch {
	case ctx.Err() != nil:
		return nil, context.Cause(ctx)
	case err != nil && strings.Contains(err.Error(), "open stack of elements"):
		return nil, errTooDeep
	case err != nil:
		return nil, fmt.Errorf("is not readable HTML (%w)", err)
	}
	return &Tree{Root: root}, nil
}

func tooManyElements(source string) bool {
	if len(source) <= maxElements {
		return false
	}
	// An end tag with no start can make an element too.
	ends := strings.Count(source, "</")
	return max(ends, strings.Count(source, "<")-ends) > maxElements
}

// tagReader hands out one tag at a time, so that a parser stops soon after its context does.
type tagReader struct {
	ctx  context.Context
	rest string
}

func (r *tagReader) Read(p []byte) (int, error) {
	if err := r.ctx.Err(); err != nil {
		return 0, err
	}
	if r.rest == "" {
		return 0, io.EOF
	}
	piece := r.rest[:min(len(p), len(r.rest))]
	if i := strings.IndexByte(piece, '>'); i >= 0 {
		piece = piece[:i+1]
	}
	r.rest = r.rest[len(piece):]
	return copy(p, piece), nil
}

// Attr returns the value of n's attribute, or "".
func Attr(n *html.Node, key string) string {
	value, _ := LookupAttr(n, key)
	return value
}

// LookupAttr returns the value of n's attribute, and whether n has it.
func LookupAttr(n *html.Node, key string) (string, bool) {
	for i := range n.Attr {
		if n.Attr[i].Key == key {
			return n.Attr[i].Val, true
		}
	}
	return "", false
}
