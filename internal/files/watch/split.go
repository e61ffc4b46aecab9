package watch

import (
	"slices"
	"strings"

	"apollobar/internal/files/yamlfile"
	"apollobar/internal/plain"
	"apollobar/internal/problem"
)

// bullets are what people and editors put where an entry's dash belongs.
const bullets = "-–—*•·+ \t\u00a0\u200b\ufeff"

// layout is watches.yaml cut into entries.
type layout struct {
	// pieces stop one past yamlfile.MaxItems.
	pieces []entryText
	// flow is the list, if it is written in [ ].
	flow *yamlfile.Flow
	// inBraces says that the whole file is one JSON object.
	inBraces bool
	// dash starts a new entry in the manner of the last: "- ", with its indentation.
	dash string
	// end is where a new entry goes.
	end int
}

// entryText is the piece of the file that one entry takes up.
type entryText struct {
	yamlfile.Piece
	form form
}

// form is how a piece stands in the list.
type form int

const (
	dashed   form = iota // after a dash, as it should be
	inFlow               // between commas
	dashless             // keys with no dash before them
	stray                // no entry at all
	unclosed             // the [ of a list that has no ]
)

// body is the part of p that holds its keys.
func (p entryText) body() yamlfile.Piece {
	if p.form == inFlow || p.form == unclosed {
		return p.Piece
	}
	if p.form == dashed {
		return p.From(p.Start + 1)
	}
	return p.From(p.End - len(strings.TrimLeft(p.String(), bullets)))
}

const spaceOrComment = `(?:\s|#[^\r\n]*[\r\n])*`

var flowStart = plain.Pattern(`(?i)^(\{\s*)?(?:["']?watches["']?[ \t]*:` + spaceOrComment + `)?(\[)` + spaceOrComment + `[{\]]`)

func split(text string) layout {
	s := splitter{layout: layout{dash: "- ", end: len(text)}, text: text}
	rest := s.cutFlow(yamlfile.Whole(text))
	for line := range rest.Lines() {
		if len(s.pieces) > yamlfile.MaxItems {
			break
		}
		s.add(line)
	}
	s.endPiece()
	return s.layout
}

// splitter cuts a list at its dashes. Where the list is malformed it keeps the
// damage to one entry, yet never parts an entry from a line that may be its
// own: a command that lost its condition would resolve falsely.
type splitter struct {
	layout
	text string

	// The rest describes the last piece.
	open     bool          // it can take more lines
	indent   int           // of its first line
	hasID    bool          // it has had an id key
	last     yamlfile.Line // its last line
	inList   bool          // its last key has no value on its own line, so a nested list may follow
	keyDepth int           // the indentation of its keys, or 0 while unknown
	// gap is its last key after a blank line, and gapAfter the line before that.
	gap, gapAfter yamlfile.Line
	// adopt says that it has keys of a watch and no id, so they may be those of the piece before.
	adopt bool
}

// cutFlow takes a list in [ ] from the start of the file, and returns what is left.
func (s *splitter) cutFlow(file yamlfile.Piece) yamlfile.Piece {
	var start yamlfile.Piece
	for line := range file.Lines() {
		if !line.IsMarker() {
			start = line.To(file.End)
			break
		}
	}
	if !start.StartsWith(`[{wW"'`) {
		return file
	}
	match := flowStart().FindStringSubmatchIndex(start.String())
	if match == nil {
		return file
	}
	list := start.From(start.Start + match[4])
	for line := range list.Lines() {
		if line.IsItem() {
			list.End = line.Start - len(line.Margin())
			break
		}
	}
	flow := list.Flow()
	s.flow, s.inBraces = &flow, match[2] >= 0
	for _, item := range flow.Items {
		s.pieces = append(s.pieces, entryText{item, inFlow})
	}
	if !flow.Closed && (len(flow.Items) == 0 || flow.Items[len(flow.Items)-1].Flow().Closed) {
		s.pieces = append(s.pieces, entryText{flow.From(flow.End), unclosed})
	}
	if match[4] > 0 {
		s.dash = "  - "
	}
	rest := file.From(flow.End)
	if next := rest.Content(); s.inBraces && next.StartsWith("}") {
		return next.From(next.Start + 1)
	}
	return rest
}

func (s *splitter) add(line yamlfile.Line) {
	key, value := line.Key()
	key = strings.ToLower(strings.TrimLeft(key, bullets))
	if key == "" && !line.Verbatim && hasPrefixFold(strings.TrimLeft(line.String(), bullets), "id:") {
		key = "id"
	}
	isEmpty := value.Content().String() == ""
	switch {
	case line.Verbatim && s.open:
		s.extend(line)
		return
	case line.IsMarker():
		s.endPiece()
		if len(s.pieces) > 0 && s.end == len(s.text) || line.StartsWith(".") {
			s.end = min(s.end, line.Start)
		}
		return
	case key == "watches" && isEmpty && !line.IsItem() && (!s.open || line.Indent <= s.indent):
		s.endPiece()
		s.dash, s.end = strings.Repeat(" ", line.Indent)+"  - ", len(s.text)
		return
	case line.IsItem() && s.startsEntry(line, key):
		s.start(line, dashed)
	case !s.open:
		s.start(line, stray)
	case key == "id" && s.hasID && !s.isNested(line):
		s.startForgotten(line)
	case line.Indent <= s.indent && s.pieces[len(s.pieces)-1].form == dashed && !s.runsOn(line):
		s.start(line, stray)
	default:
		if line.AfterGap && key != "" && !s.isNested(line) {
			s.gap, s.gapAfter = line, s.last
		}
		s.extend(line)
	}
	s.note(line, key, isEmpty)
}

// startsEntry tells the dash of an entry, however it is indented, from that of a nested list.
func (s *splitter) startsEntry(line yamlfile.Line, key string) bool {
	switch {
	case !s.open, line.Indent <= s.indent, key == "id":
		return true
	case s.pieces[len(s.pieces)-1].form != dashed:
		return !s.inList || findKey(key) != nil
	}
	return !s.inList && (findKey(key) != nil || line.Item().StartsWith("{"))
}

// isNested reports whether line is inside the value of one of the piece's keys.
func (s *splitter) isNested(line yamlfile.Line) bool {
	return s.inList && line.Indent > s.keyDepth
}

// runsOn reports whether line, though not indented, carries on the line before it.
func (s *splitter) runsOn(line yamlfile.Line) bool {
	if key, _ := line.Key(); line.AfterGap || key != "" {
		return false
	}
	_, value := s.last.Key()
	text := strings.TrimSpace(value.String())
	return s.last.Verbatim || line.StartsWith("|&]}") || text == "" || strings.ContainsAny(text[len(text)-1:], `|&\,[{>`) ||
		strings.ContainsAny(text[:1], `"'`) && strings.Count(text, text[:1]) == 1
}

// startForgotten starts a piece at a second id, or at the blank line before it.
func (s *splitter) startForgotten(line yamlfile.Line) {
	if s.gap.Line == 0 {
		s.start(line, dashless)
		return
	}
	first := s.gap
	s.extend(s.gapAfter)
	s.start(first, dashless)
	s.extend(line)
}

func (s *splitter) start(line yamlfile.Line, f form) {
	s.endPiece()
	s.pieces = append(s.pieces, entryText{line.Piece, f})
	s.open, s.indent, s.last, s.end = true, line.Indent, line, len(s.text)
	s.hasID, s.inList, s.keyDepth, s.gap = false, false, 0, yamlfile.Line{}
	if item := line.Item(); f == dashed {
		width := item.Start - line.Start
		if item.Content().String() == "" {
			width = len("- ")
		}
		s.dash = strings.Repeat(" ", line.Indent) + "-" + strings.Repeat(" ", width-1)
	}
}

func (s *splitter) extend(line yamlfile.Line) {
	s.pieces[len(s.pieces)-1].End, s.last = line.End, line
}

// note records what a line says about the piece that it went to.
func (s *splitter) note(line yamlfile.Line, key string, isEmpty bool) {
	p := &s.pieces[len(s.pieces)-1]
	if key == "" || s.isNested(line) || line.IsItem() && line.Line != p.Line {
		return
	}
	s.inList, s.keyDepth = isEmpty, line.Indent+line.Item().Start-line.Start
	if key == "id" {
		s.hasID, s.adopt, s.gap = true, false, yamlfile.Line{}
	}
	if p.form == stray && (slices.Contains(keyNames(), key) || !line.AfterGap && problem.Nearest(key, keyNames()) != "") {
		p.form, s.adopt = dashless, !s.hasID
	}
}

// endPiece ends the last piece. Keys with neither dash nor id go back to the entry above them.
func (s *splitter) endPiece() {
	if n := len(s.pieces); s.adopt && n > 1 && s.pieces[n-2].form == dashed {
		s.pieces[n-2].End = s.pieces[n-1].End
		s.pieces = s.pieces[:n-1]
	}
	s.open, s.adopt = false, false
}

func hasPrefixFold(s, prefix string) bool {
	return len(s) >= len(prefix) && strings.EqualFold(s[:len(prefix)], prefix)
}
