// Package parts lists the parts of a page that a watch can be narrowed to, so
// that a person can pick one by its words instead of writing a selector.
package parts

import (
	"context"

	"apollobar/internal/check"
	"apollobar/internal/document"
	"apollobar/internal/problem"
	"apollobar/internal/watch"
)

const (
	maxParts = 600
	// maxText is enough of a part to know it by.
	maxText = 160
	// maxNumberText leaves out a part in which a number would be one of many.
	maxNumberText = 48
	// maxJSON bounds the memory of a whole document held as values.
	maxJSON = 2 << 20
)

// Part is one piece of a page.
type Part struct {
	// Key is "select" or "jq", and Value is what to set it to.
	Key, Value string
	// Text is the start of what the part says.
	Text string
}

// Read gets the page of w once, as a check would, and lists its parts in the
// page's order. With numbers, it lists only those that hold one, prices first.
func Read(ctx context.Context, w watch.Watch, browser string, numbers bool) ([]Part, error) {
	return check.Read(ctx, w, browser, func(ctx context.Context, p *document.Part) ([]Part, error) {
		return find(ctx, p.Document, numbers)
	})
}

func find(ctx context.Context, d *document.Document, numbers bool) ([]Part, error) {
	if d.Format == document.JSON {
		if len(d.Body) > maxJSON {
			return nil, problem.Errorf("JSON too large", "the JSON is past the limit of %d MiB for choosing; type a jq filter under More Options", maxJSON>>20)
		}
		return ofJSON(d.Body, numbers)
	}
	root, err := d.Tree(ctx)
	if err != nil {
		return nil, err
	}
	return ofHTML(ctx, root, numbers), nil
}
