// Package markup parses HTML and XML, and reads them as a person sees them.
package markup

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"golang.org/x/net/html"

	"apollobar/internal/document/quickhtml"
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
	reader := newTagReader(ctx, trialJob{Source: source})
	defer reader.look.Stop()
	root, err := html.Parse(reader)
	switch {
	case reader.err != nil:
		return nil, reader.err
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
