package yamlfile

import "strings"

// Set is text with value under a path of keys, which it adds where they are missing.
// The value is one line of YAML, or "" to delete the last key. No comment is lost:
// one that the new value has no place for goes above its key.
func Set(text string, path []string, value string) string {
	edited := Document(text).set(nil, path, value)
	pair, found := Find(text, path)
	if !found {
		return edited
	}
	margin, lost := pair.Margin(), ""
	for _, comment := range pair.comments() {
		if strings.Count(edited+lost, comment) < strings.Count(text, comment) {
			lost += margin[:len(margin)-len(strings.TrimLeft(margin, blanks))] + comment + Newline(text)
		}
	}
	return Document(text[:pair.lineStart]+lost+text[pair.lineStart:]).set(nil, path, value)
}

// Remove is text without the last key of path, and without the comments in its value.
func Remove(text string, path []string) string { return Document(text).set(nil, path, "") }

// Rename is text with another name for the last key of path.
func Rename(text string, path []string, key string) string {
	pair, found := Find(text, path)
	if !found {
		return text
	}
	return text[:pair.Start] + Inline(key) + ":" + text[pair.value:]
}

// Find gives the last key of path, with its value.
func Find(text string, path []string) (pair Pair, found bool) {
	for within := Document(text); len(path) > 0; within, path = pair.Value(), path[1:] {
		m, _ := within.Mapping()
		var depth int
		if pair, depth = m.find(path); depth < len(path) {
			return Pair{}, false
		}
	}
	return pair, true
}

// comments are those within p's value, each from its #.
func (p Pair) comments() (comments []string) {
	verbatim := map[int]bool{}
	for line := range p.Lines() {
		verbatim[line.Start] = line.Verbatim
	}
	// A quote opens only where a value starts.
	for at, last := p.value, byte(':'); at < p.End; at++ {
		end, _ := lineEnd(p.source, at)
		switch c := p.source[at]; {
		case verbatim[at]:
			at = end
		case c == '#' && strings.IndexByte(spaces, p.source[at-1]) >= 0:
			comments, at = append(comments, p.source[at:end]), end
		case (c == '"' || c == '\'') && strings.IndexByte(":,[{-", last) >= 0:
			at, last = at+quotedSize(p.source[at:p.End])-1, c
		case strings.IndexByte(spaces, c) < 0:
			last = c
		}
	}
	return comments
}

// Document is text after any --- at its start.
func Document(text string) Piece {
	whole := Whole(text)
	for line := range whole.Lines() {
		if !line.IsMarker() {
			break
		}
		whole = whole.From(line.End)
	}
	return whole
}

// set edits the mapping p, which is the value of parent or else the whole document.
func (p Piece) set(parent *Pair, path []string, value string) string {
	m, _ := p.Mapping()
	pair, depth := m.find(path)
	switch {
	case depth > 0 && len(path) > 1:
		return pair.Value().set(&pair, path[1:], value)
	case depth > 0 && value == "":
		return m.Delete(pair)
	case depth > 0:
		return pair.Replace(" " + value)
	case value == "":
		return p.source
	case m.InFlow() || len(m.Pairs) > 0:
		return m.Add(nest(path, value, m.InFlow()))
	case parent != nil:
		below := strings.ReplaceAll("\n"+nest(path, value, false), "\n", "\n  ")
		return p.source[:parent.End] + parent.indented(below) + p.source[parent.End:]
	}
	lines := nest(path, value, false) + "\n"
	if p.source != "" && !strings.HasSuffix(p.source, "\n") && !strings.HasSuffix(p.source, "\r") {
		lines = "\n" + lines
	}
	return p.source + strings.ReplaceAll(lines, "\n", Newline(p.source))
}

// find gives the pair under which most of path exists, since a key may be repeated, and how much that is.
func (m Mapping) find(path []string) (found Pair, depth int) {
	for _, pair := range m.Pairs {
		if len(path) == 0 || pair.Key != strings.ToLower(path[0]) {
			continue
		}
		inner, _ := pair.Value().Mapping()
		if _, below := inner.find(path[1:]); below >= depth {
			found, depth = pair, below+1
		}
	}
	return found, depth
}

func nest(path []string, value string, inFlow bool) string {
	key := Inline(path[0])
	switch {
	case len(path) == 1:
		return key + ": " + value
	case inFlow:
		return key + ": {" + nest(path[1:], value, true) + "}"
	}
	return key + ":\n  " + strings.ReplaceAll(nest(path[1:], value, false), "\n", "\n  ")
}

// Inline writes text so that it reads back exactly anywhere, also as a key or within { }.
func Inline(text string) string {
	if text != "" && text[0] != '-' && text[0] != '.' && strings.Trim(strings.ToLower(text), "abcdefghijklmnopqrstuvwxyz0123456789_.-") == "" {
		return text
	}
	return JSON(text)
}
