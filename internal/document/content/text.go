package content

import (
	"net/url"
	"path"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"apollobar/internal/document/markup"
	"apollobar/internal/document/prose"
)

// Line is a line of a page as a reader sees it.
type Line struct {
	Text string
	// Files names the documents that it links to.
	Files string
	// Framed says that it is in the page's frame.
	Framed bool
}

// String is the line with the names of its files.
func (l Line) String() string {
	if l.Files == "" {
		return l.Text
	}
	return strings.TrimSpace(l.Text + " (" + l.Files + ")")
}

// These are control characters, which no text that is read from a page has.
const (
	framedMark  = "\x01"
	contentMark = "\x02"
	fileMark    = "\x03"
)

// Lines reads the page, which is the one that f is of.
func (f Frame) Lines(root *html.Node) []Line {
	text := markup.Marked(root, func(n *html.Node) (before, after string) {
		if n.DataAtom == atom.A {
			if name := fileName(n); name != "" {
				after = fileMark + name + fileMark
			}
		}
		if _, isEdge := f.edges[n]; isEdge {
			before, after = f.mark(n), after+f.mark(n.Parent)
		}
		return before, after
	})
	text = prose.Seamless(text)
	lines := make([]Line, 0, strings.Count(text, "\n")+1)
	framed := false
	for line := range strings.SplitSeq(text, "\n") {
		if line == framedMark || line == contentMark {
			framed = line == framedMark
		} else if l := withFiles(line); l != (Line{}) {
			l.Framed = framed
			lines = append(lines, l)
		}
	}
	return lines
}

func (f Frame) mark(n *html.Node) string {
	if f.Has(n) {
		return "\n" + framedMark + "\n"
	}
	return "\n" + contentMark + "\n"
}

func withFiles(marked string) Line {
	if !strings.Contains(marked, fileMark) {
		return Line{Text: strings.TrimSpace(marked)}
	}
	var text, files []string
	for i, piece := range strings.Split(marked, fileMark) {
		if i%2 == 0 {
			text = append(text, piece)
		} else {
			files = append(files, piece)
		}
	}
	return Line{Text: strings.TrimSpace(strings.Join(text, "")), Files: strings.Join(slices.Compact(files), ", ")}
}

var fileTypes = []string{
	".pdf", ".doc", ".docx", ".xls", ".xlsx", ".ppt", ".pptx", ".odt", ".ods", ".odp", ".rtf", ".csv", ".epub", ".ics", ".zip", ".dmg", ".pkg",
}

// fileName returns the name of the document that a link leads to, or "".
// The rest of the address does not count, since it often has a signature that expires.
func fileName(link *html.Node) string {
	const longest = 200
	address, _, _ := strings.Cut(markup.Attr(link, "href"), "#")
	for address != "" {
		var piece string
		if end := strings.IndexAny(address, "?&;"); end >= 0 {
			piece, address = address[:end], address[end+1:]
		} else {
			piece, address = strings.TrimSpace(address), ""
		}
		if kind := path.Ext(piece); kind == "" || !slices.Contains(fileTypes, strings.ToLower(kind)) {
			continue
		}
		if unescaped, err := url.PathUnescape(piece); err == nil {
			piece = unescaped
		}
		return prose.Start(piece[strings.LastIndexAny(piece, `/\=`)+1:], longest)
	}
	return ""
}
