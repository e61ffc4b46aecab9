package yamlfile

import "strings"

// MaxItems is the most that one list or mapping may hold.
const MaxItems = 20_000

// Flow is a list in [ ] or a mapping in { }, as JSON writes them, cut at its commas.
type Flow struct {
	// Piece runs from the opening bracket through the closing one.
	Piece
	// Items stop one past MaxItems.
	Items  []Piece
	Closed bool
}

// Flow cuts the collection whose bracket p starts with. In a list, a line that
// starts with { starts an item, whatever was left open before it.
func (p Piece) Flow() Flow {
	f := Flow{Piece: p}
	text := p.source[:p.End]
	isList := p.StartsWith("[")
	item := p.To(p.Start) // empty between items
	cut := func() {
		if item.End > item.Start {
			f.Items = append(f.Items, item)
			item = item.From(item.End)
		}
	}
	depth, last, newLine, afterQuote := 0, byte(','), false, false
	for at := p.Start + 1; at < p.End && len(f.Items) <= MaxItems; {
		c, next := text[at], at+1
		afterSpace := strings.IndexByte(spaces, text[at-1]) >= 0
		switch {
		case strings.IndexByte(spaces, c) >= 0:
			at, newLine = next, newLine || !isBlank(c)
			continue
		case c == '#' && afterSpace:
			at, _ = lineEnd(text, at)
			continue
		case depth == 0 && c == ',':
			cut()
			at, last = next, c
			continue
		case depth == 0 && (isList && c == ']' || !isList && c == '}'):
			cut()
			f.End, f.Closed = next, true
			return f
		case c == '{' && isList && newLine && last != ':' && last != '[':
			cut()
			depth = 1
		case c == '{', c == '[':
			depth++
		case c == '}', c == ']':
			depth = max(depth-1, 0)
		case (c == '"' || c == '\'') && (strings.IndexByte("{[,", last) >= 0 || last == ':' && (afterSpace || afterQuote)):
			next = at + quotedSize(text[at:])
		}
		if item.End == item.Start {
			item = item.From(at)
		}
		afterQuote = c == ':' && (last == '"' || last == '\'')
		item.End, at, last, newLine = next, next, c, false
	}
	cut()
	return f
}

// quotedSize is the size of the quoted text that text starts with. A quote
// that is left open, or would swallow the next item, ends with its line.
func quotedSize(text string) int {
	size := quoteEnd(text)
	if size < 0 {
		size, _ = lineEnd(text, 0)
		return size
	}
	firstLine, _ := lineEnd(text[:size], 0)
	for at := firstLine; at < size; _, at = lineEnd(text[:size], at) {
		if strings.HasPrefix(strings.TrimLeft(text[at:size], blanks), "{") {
			return firstLine
		}
	}
	return size
}

// Add is the whole text with items put last in f.
func (f Flow) Add(items ...string) string {
	if len(f.Items) == 0 {
		return f.source[:f.Start+1] + strings.Join(items, ", ") + f.source[f.Start+1:]
	}
	last, gap := f.Items[len(f.Items)-1], ", "
	if margin := last.Margin(); strings.Trim(margin, blanks) == "" {
		gap = "," + Newline(f.source) + margin
	}
	return f.source[:last.End] + gap + strings.Join(items, gap) + f.source[last.End:]
}

// Delete is the whole text without the items of f that start at these offsets,
// which are in order, and without a comma for each. Comments stay.
func (f Flow) Delete(starts ...int) string {
	var text strings.Builder
	at, anyKept := 0, false
	cut := func(start, end int) {
		text.WriteString(f.source[at:start])
		at = end
	}
	for i, item := range f.Items {
		if len(starts) == 0 || item.Start != starts[0] {
			anyKept = true
			continue
		}
		starts = starts[1:]
		comma := f.commaAfter(item)
		if anyKept {
			comma = f.commaAfter(f.Items[i-1])
		}
		switch {
		case comma < 0:
			cut(item.Start, item.End)
		case comma > item.Start:
			cut(item.Start, item.End)
			cut(comma, len(f.source)-len(strings.TrimLeft(f.source[comma+1:], blanks)))
		case strings.Trim(f.source[comma+1:item.Start], spaces) == "":
			cut(comma, item.End)
		default:
			cut(comma, comma+1)
			cut(item.Start, item.End)
		}
	}
	return text.String() + f.source[at:]
}

func (f Flow) commaAfter(item Piece) int {
	if next := item.From(item.End).To(f.End).Content(); next.StartsWith(",") {
		return next.Start
	}
	return -1
}
