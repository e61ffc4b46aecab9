package content

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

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

// Lines returns the page's text. The edge of the frame ends a line.
func (f Frame) Lines() []Line {
	r := lineReader{Frame: f, lines: make([]Line, 0, strings.Count(f.text, "\n")+len(f.spans)+1)}
	open := []span{{to: int32(len(f.text))}}
	closeTo := func(offset int32) {
		for last := len(open) - 1; last > 0 && open[last].to <= offset; last-- {
			r.readTo(open[last].to, open[last].framed)
			open = open[:last]
		}
		r.readTo(offset, open[len(open)-1].framed)
	}
	// Of two that start together, the outer comes first.
	for _, s := range slices.SortedStableFunc(slices.Values(f.spans), func(a, b span) int { return cmp.Or(cmp.Compare(a.from, b.from), cmp.Compare(b.to, a.to)) }) {
		closeTo(s.from)
		open = append(open, s)
	}
	closeTo(int32(len(f.text)))
	return r.lines
}

type lineReader struct {
	Frame
	offset int32
	lines  []Line
}

func (r *lineReader) readTo(offset int32, framed bool) {
	for r.offset < offset {
		line, _, _ := strings.Cut(r.text[r.offset:offset], "\n")
		r.offset += int32(len(line))
		var names []string
		var apart []Line
		for ; len(r.files) > 0 && r.files[0].offset <= r.offset; r.files = r.files[1:] {
			// A picture has no text, and may stand just across the edge.
			if file := r.files[0]; r.Has(file.link) == framed {
				names = append(names, file.name)
			} else {
				apart = append(apart, Line{Files: file.name, Framed: !framed})
			}
		}
		if line = norm.NFC.String(strings.TrimSpace(prose.Seamless(line))); line != "" || names != nil {
			r.lines = append(r.lines, Line{line, strings.Join(slices.Compact(names), ", "), framed})
		}
		r.lines = append(r.lines, apart...)
		r.offset = min(r.offset+1, offset)
	}
}

// fileName returns the name of the document at an address, or "".
// The rest of the address does not count, since it often has a signature that expires.
func fileName(address string) string {
	const longest = 200
	address, _, _ = strings.Cut(address, "#")
	for end := 0; ; {
		dot := strings.IndexByte(address[end:], '.')
		if dot < 0 {
			return ""
		}
		dot += end
		for end = dot + 1; end < len(address) && end <= dot+len("docx") && 'a' <= address[end]|0x20 && address[end]|0x20 <= 'z'; {
			end++
		}
		if end < len(address) && !strings.ContainsRune("?&; ", rune(address[end])) {
			continue
		}
		switch strings.ToLower(address[dot+1 : end]) {
		case "pdf", "doc", "docx", "xls", "xlsx", "ppt", "pptx", "odt", "ods", "odp", "rtf", "csv", "epub", "ics", "zip", "dmg", "pkg":
			name := address[:end]
			if unescaped, err := url.PathUnescape(name); err == nil {
				name = unescaped
			}
			return prose.Start(name[strings.LastIndexAny(name, `/\=?`)+1:], longest)
		}
	}
}
