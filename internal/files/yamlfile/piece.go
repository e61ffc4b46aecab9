// Package yamlfile reads and edits YAML files that people write by hand.
//
// Parsed whole, one slip spoils a file, or worse: an open quote swallows what
// follows without any error. So this package cuts the text into pieces, by
// indentation and commas, and gives yaml.v3 one value at a time. A mistake
// stays in its piece, an edit touches no other, and no alias is ever expanded.
package yamlfile

import (
	"iter"
	"strings"
)

const (
	blanks = " \t"
	spaces = " \t\r\n"
	// tabWidth places a line indented with tabs, which YAML forbids, where it was most likely meant.
	tabWidth = 2
)

// Piece is a stretch of a file's text.
type Piece struct {
	source string
	// Start and End are offsets into the whole text.
	Start, End int
	// Line is the number of the line that Start is on.
	Line int

	lineStart int
}

// Whole is all of text.
func Whole(text string) Piece { return Piece{source: text, End: len(text), Line: 1} }

func (p Piece) String() string { return p.source[p.Start:p.End] }

// From is the part of p that starts at an offset into the whole text.
func (p Piece) From(start int) Piece {
	for at := p.Start; at < start; at++ {
		if c := p.source[at]; c == '\n' || c == '\r' && !strings.HasPrefix(p.source[at:], "\r\n") {
			p.Line, p.lineStart = p.Line+1, at+1
		}
	}
	p.Start = start
	return p
}

// To is p with another end.
func (p Piece) To(end int) Piece {
	p.End = end
	return p
}

// Content is p from the first thing in it that is neither space nor a comment.
func (p Piece) Content() Piece {
	at := p.Start
	for at < p.End {
		switch p.source[at] {
		case ' ', '\t', '\r', '\n':
			at++
		case '#':
			at, _ = lineEnd(p.source[:p.End], at)
		default:
			return p.From(at)
		}
	}
	return p.From(at)
}

// StartsWith reports whether the first byte of p is one of chars.
func (p Piece) StartsWith(chars string) bool {
	return p.Start < p.End && strings.IndexByte(chars, p.source[p.Start]) >= 0
}

// Margin is what stands before p on its first line.
func (p Piece) Margin() string { return p.source[p.lineStart:p.Start] }

// WholeLines widens p to the lines that it touches, with one line ending: the
// last, or the one before them when they end a text that has no final newline.
func (p Piece) WholeLines() (start, end int) {
	start = p.lineStart
	last, end := lineEnd(p.source, p.End)
	if last == end {
		start = len(strings.TrimSuffix(strings.TrimSuffix(p.source[:start], "\n"), "\r"))
	}
	return start, end
}

// lineEnd finds the end of the line that at is on, and the start of the next.
func lineEnd(text string, at int) (end, next int) {
	for i := at; i < len(text); i++ {
		if c := text[i]; c == '\r' && i+1 < len(text) && text[i+1] == '\n' {
			return i, i + 2
		} else if c == '\r' || c == '\n' {
			return i, i + 1
		}
	}
	return len(text), len(text)
}

// Line is a line that says something, without its indentation and its ending.
type Line struct {
	Piece
	Indent int
	// AfterGap says that a blank line came since the last Line.
	AfterGap bool
	// Verbatim says that the line is text in a | or > block, whatever it looks like.
	Verbatim bool
}

// Lines yields the lines of p that are neither blank nor a comment.
func (p Piece) Lines() iter.Seq[Line] {
	return func(yield func(Line) bool) {
		text := p.source[:p.End]
		start, indent, gap := p.lineStart, len(p.Margin()), false
		// block is the least indentation of a line in the open block, or 0.
		block, blockIsNew := 0, false
		for at, number := p.Start, p.Line; at < p.End; number, indent = number+1, 0 {
			for ; at < p.End && (text[at] == ' ' || text[at] == '\t'); at++ {
				indent++
				if text[at] == '\t' {
					indent += tabWidth - 1
				}
			}
			end, next := lineEnd(text, at)
			line := Line{Piece: Piece{p.source, at, end, number, start}, Indent: indent, AfterGap: gap}
			at, start = next, next
			switch {
			case strings.TrimSpace(line.String()) == "":
				gap = true
				continue
			case block > 0 && indent >= block:
				line.Verbatim = true
				if blockIsNew {
					block, blockIsNew = indent, false
				}
			case line.StartsWith("#"):
				block = 0
				continue
			default:
				block, blockIsNew = line.opensBlock()
			}
			if gap = false; !yield(line) {
				return
			}
		}
	}
}

// opensBlock gives the least indentation of the | or > block that l opens, if
// it does, and whether the block's first line may raise it.
func (l Line) opensBlock() (indent int, open bool) {
	if text := l.String(); strings.IndexByte(text, '|') < 0 && strings.IndexByte(text, '>') < 0 {
		return 0, false
	}
	item := l.Item()
	_, size := cutKey(item.String())
	header, _, _ := strings.Cut(item.String()[size:], "#")
	header = strings.Trim(header, blanks)
	if header == "" || header[0] != '|' && header[0] != '>' || strings.Trim(header[1:], "+-123456789") != "" {
		return 0, false
	}
	indent = l.Indent
	if size > 0 {
		indent += item.Start - l.Start
	}
	if i := strings.IndexAny(header, "123456789"); i >= 0 {
		return indent + int(header[i]-'0'), false
	}
	return indent + 1, true
}

// IsItem reports whether l starts with a list's dash.
func (l Line) IsItem() bool { return !l.Verbatim && startsItem(l.String()) }

func startsItem(text string) bool {
	return strings.HasPrefix(text, "-") && (len(text) == 1 || strings.IndexByte(spaces, text[1]) >= 0)
}

// Item is l without a list's dash.
func (l Line) Item() Piece {
	item := l.Piece
	if l.IsItem() {
		item.Start = l.End - len(strings.TrimLeft(l.String()[1:], blanks))
	}
	return item
}

// IsMarker reports whether l only starts or ends a YAML document.
func (l Line) IsMarker() bool {
	if l.Indent > 0 {
		return false
	}
	text := l.String()
	if strings.HasPrefix(text, "---") || strings.HasPrefix(text, "...") {
		return l.From(l.Start+3).Content().String() == ""
	}
	return strings.HasPrefix(text, "%YAML ")
}

// Key is the key that l starts with, after any dash, and what follows its colon.
// The key is "" if there is none.
func (l Line) Key() (key string, rest Piece) {
	item := l.Item()
	key, size := cutKey(item.String())
	item.Start += size
	return key, item
}

// cutKey reads "key: " at the start of text, and gives its size up to the colon's end.
func cutKey(text string) (key string, size int) {
	if text == "" || text[0] == '{' || text[0] == '[' {
		return "", 0
	}
	if text[0] == '"' || text[0] == '\'' {
		end := quoteEnd(text)
		rest := strings.TrimLeft(text[max(end, 0):], blanks)
		if end <= 2 || !strings.HasPrefix(rest, ":") {
			return "", 0
		}
		return text[1 : end-1], len(text) - len(rest) + 1
	}
	for i := 1; i < len(text); i++ {
		switch c := text[i]; {
		case c == ':' && (i+1 == len(text) || strings.IndexByte(spaces, text[i+1]) >= 0):
			return strings.TrimRight(text[:i], blanks), i + 1
		case c == '\n', c == '\r', c == '#' && isBlank(text[i-1]):
			return "", 0
		}
	}
	return "", 0
}

// quoteEnd is the size of the quoted text that text starts with, or -1 if it is never closed.
func quoteEnd(text string) int {
	quote := text[0]
	for i := 1; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\\' && quote == '"', c == '\'' && quote == c && strings.HasPrefix(text[i:], "''"):
			i++
		case c == quote:
			return i + 1
		}
	}
	return -1
}

func isBlank(c byte) bool { return c == ' ' || c == '\t' }
