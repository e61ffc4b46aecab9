// Package document turns the bytes of a page, or of a command's output, into what
// a reader sees: text, nodes, values and items. It also tells when they are not
// really the page. It does no I/O.
package document

import (
	"context"
	"sync"
	"time"

	"golang.org/x/net/html"

	"apollobar/internal/document/markup"
	"apollobar/internal/problem"
)

// Raw is what a page or a command gave.
type Raw struct {
	// Body is at most 16 MiB. It is never modified or retained.
	Body []byte
	// ContentType is the HTTP header, and empty for a command's output.
	ContentType string
	// URL is the final address, for relative links, and empty for a command's output.
	URL string
	// Rendered says that the page has been through a browser.
	Rendered bool
}

// Document is a Raw as text. It is good only within the call of Read that gave it.
type Document struct {
	// Body is the bytes as they came if the Format is Binary.
	Body     string
	Format   Format
	URL      string
	Rendered bool
	// File is set for a PDF, whose Format is Binary if it has no text.
	File *File
	// OnceMisread says that its encoding is not declared in the first kilobyte, so that earlier releases took it for Windows-1252.
	OnceMisread bool
	// Root is nil until Tree has parsed the document, as Read does for all HTML.
	Root *html.Node

	// markup is what parsers get. Those of XML decode it themselves, by its declaration.
	markup string
	// undecodable says that some bytes are not of its encoding.
	undecodable bool
	// short is nil unless the page is short.
	short *shortPage
	// sparse is false unless the page shows little of its own.
	sparse  func() (markup.Sparse, bool)
	treeErr error
	release func()
}

// Read returns what work makes of raw. It gives an error
// as soon as work panics or takes too long. It is safe for concurrent use.
func Read[T any](ctx context.Context, raw Raw, work func(context.Context, *Document) (T, error)) (T, error) {
	var none T
	if err := ctx.Err(); err != nil {
		return none, err
	}
	// The document is a copy, since work may outlive this call by one step that cannot be stopped.
	d, err := open(ctx, raw)
	if err != nil {
		return none, err
	}
	limit := 5*time.Second + time.Duration(len(raw.Body)>>20)*time.Second
	limited, cancel := context.WithTimeout(ctx, limit)
	defer cancel()

	var made T
	done := make(chan error, 1)
	go func() {
		var err error
		defer func() {
			if fault := recover(); fault != nil {
				err = problem.Errorf("internal error", "reading %s failed (%v); please report this", d.Name(), fault)
			}
			d.release()
			done <- err
		}()
		d.short = d.readShort(limited)
		d.sparse = sync.OnceValues(func() (markup.Sparse, bool) { return markup.ReadSparse(limited, d.Root, maxShortText) })
		made, err = work(limited, d)
	}()
	select {
	case err := <-done:
		if limited.Err() == nil {
			return made, err
		}
	case <-limited.Done():
	}
	if err := ctx.Err(); err != nil {
		return none, err
	}
	return none, problem.Errorf("too slow", "reading %s took more than %v; simplify {select}, {xpath}, {jq} or {matches}, or watch a smaller page", d.Name(), limit)
}

// IsOutput reports whether a command gave the document.
func (d *Document) IsOutput() bool { return d.URL == "" }

// Name is what a message calls the document.
func (d *Document) Name() string {
	if d.IsOutput() {
		return "the output"
	}
	if d.File != nil {
		return "the PDF"
	}
	return "the page"
}

// Title is what the page or feed calls itself, if anything.
func (d *Document) Title() string {
	const maxTitle = 100
	if d.Root == nil {
		return ""
	}
	return markup.Title(d.Root, maxTitle)
}

// Tree returns the document parsed as XML if it is that, and otherwise as HTML.
func (d *Document) Tree(ctx context.Context) (*html.Node, error) {
	if d.Root == nil && d.treeErr == nil {
		parse := markup.Parse
		if d.Format == XML {
			parse = markup.ParseXML
		}
		if tree, err := parse(ctx, d.markup); err == nil {
			d.Root, d.release = tree.Root, tree.Release
		} else {
			d.treeErr = problem.Errorf("unreadable markup", "%s %v; watch another address, or pick the text out with a {run} command", d.Name(), err)
		}
	}
	return d.Root, d.treeErr
}

// Copy returns what Read would make the same document of again.
func (d *Document) Copy() Raw {
	types := map[Format]string{HTML: "text/html; charset=utf-8", XML: "text/xml", JSON: "application/json"}
	return Raw{Body: []byte(d.markup), ContentType: types[d.Format], URL: d.URL, Rendered: d.Rendered}
}
