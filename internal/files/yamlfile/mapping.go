package yamlfile

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"apollobar/internal/problem"
)

// Mapping is a set of keys, each with the text of its value, not yet read.
type Mapping struct {
	Pairs []Pair
	// flow is set for a mapping in { }.
	flow *Flow
}

// Pair is a key and its value, or text that stands where they should.
type Pair struct {
	// Piece runs from the key to the end of the value's last line, or in { } to the value's end.
	Piece
	// Key is in lower case. It is a guess, or "", when Problem is set.
	Key string
	// Problem is set when this is no well-formed key and value.
	Problem *problem.Problem
	// Misaligned says that the key does not line up with the mapping's first.
	Misaligned bool

	name   string // the key as typed
	value  int    // the offset after the colon
	indent int
	inFlow bool
}

// Mapping cuts p at its keys. With a problem, it still gives those that it found.
func (p Piece) Mapping() (Mapping, *problem.Problem) {
	if content := p.Content(); content.StartsWith("{") {
		return content.flowMapping()
	}
	pairs := make([]Pair, 0, 8)
	var open extent
	for line := range p.Lines() {
		switch {
		case line.IsMarker():
		case len(pairs) > 0 && open.takes(line):
			pairs[len(pairs)-1].End = line.End
		case len(pairs) == MaxItems:
			return Mapping{Pairs: pairs}, tooMany(line.Line)
		default:
			pair := newPair(line.Piece)
			pair.indent = line.Indent
			pair.Misaligned = len(pairs) > 0 && line.Indent != pairs[0].indent
			if strings.Contains(line.Margin(), "\t") {
				pair.Problem = tabProblem(line.Line, pair.Key)
			}
			pairs = append(pairs, pair)
			open = extent{pair: pair, limit: p.End}
		}
	}
	return Mapping{Pairs: pairs}, nil
}

func (p Piece) flowMapping() (Mapping, *problem.Problem) {
	flow := p.Flow()
	m := Mapping{flow: &flow}
	for i, item := range flow.Items {
		pair := newPair(item)
		pair.inFlow = true
		if pair.Problem != nil && pair.Key == "" && i > 0 {
			cut := &m.Pairs[i-1]
			cut.Problem = cut.problemf("a comma ends the value of %s, and what follows is no key; put it in quotes", cut.label())
		}
		m.Pairs = append(m.Pairs, pair)
	}
	return m, flow.problem(p)
}

// problem is what is wrong with f as the whole of p.
func (f Flow) problem(p Piece) *problem.Problem {
	switch rest := p.From(f.End).Content(); {
	case len(f.Items) > MaxItems:
		return tooMany(f.Line)
	case !f.Closed:
		return problem.Of("", "a %s is never closed; close it, and if a value holds a #, a bracket or a quote, put it in quotes", p.String()[:1]).AtLine(f.Line)
	case rest.String() != "":
		return problem.Of("", "there is text after the closing bracket; delete it, or if it is all one value, put it in quotes").AtLine(rest.Line)
	}
	return nil
}

func newPair(p Piece) Pair {
	text := p.String()
	name, size := cutKey(text)
	pair := Pair{Piece: p, Key: strings.ToLower(name), name: name, value: p.Start + size}
	if size > 0 && problem.Quotable(name) {
		return pair
	}
	head, _, hasColon := strings.Cut(text, ":")
	switch {
	case hasColon && len(head)+1 != size && problem.Quotable(head) && !strings.HasPrefix(text[len(head):], "://"):
		pair.Key, pair.value = strings.ToLower(head), p.Start+len(head)+1
		pair.Problem = pair.problemf("no plain space follows the colon; write key: value")
	case strings.ContainsAny(head, "\u00a0\u200b\ufeff"):
		pair.Key = strings.Trim(pair.Key, "\u00a0\u200b\ufeff ")
		pair.Problem = pair.problemf("the line has a no-break or invisible space before its value; type the start of it again with plain spaces")
	case !utf8.ValidString(head):
		pair.Problem = pair.problemf("the line is not UTF-8; save the file as UTF-8")
	case size > 0 && strings.ContainsAny(name, curlyQuotes):
		pair.Problem = pair.problemf("the key is in curly quotes, which YAML takes for text; delete them")
	case p.StartsWith("&*") || name == "<<":
		pair.Problem = pair.problemf("anchors, aliases and merges are not read; write the keys out")
	case size == 0:
		pair.Problem = pair.problemf("this is not key: value; correct it, or put # before it if it is a note")
	}
	return pair
}

// Check is the first thing wrong with p as one of a set of known keys.
func (p Pair) Check(known []string) *problem.Problem {
	switch {
	case p.Problem != nil:
		return p.Problem
	case p.Misaligned:
		return p.problemf("%s does not line up with the keys above it; indent them all alike, or if it is part of a value, put it in quotes", p.label())
	}
	if slices.Contains(known, p.Key) {
		return nil
	}
	return p.Unknown(problem.Suggest(p.Key, known))
}

// Unknown is the problem of a key that means nothing here.
func (p Pair) Unknown(cure string) *problem.Problem {
	if !problem.Quotable(p.Key) {
		return problem.Of("", "unknown key; %s", cure).AtLine(p.Line)
	}
	return p.problemf("unknown key %q; %s", p.name, cure)
}

// Repeats is the problem of a key that is already on another line.
func (p Pair) Repeats(line int) *problem.Problem {
	return p.problemf("%s is already set on line %d; keep one of the two", p.label(), line)
}

func (p Pair) label() string { return cmp.Or(quotable(p.Key), "this key") }

func (p Pair) problemf(format string, args ...any) *problem.Problem {
	return problem.Of(quotable(p.Key), format, args...).AtLine(p.Line)
}

func tabProblem(line int, key string) *problem.Problem {
	return problem.Of(quotable(key), "the line is indented with a tab, which YAML forbids; use spaces").AtLine(line)
}

// quotable is key, or "" if it may be part of a secret.
func quotable(key string) string {
	if !problem.Quotable(key) {
		return ""
	}
	return key
}

func tooMany(line int) *problem.Problem {
	return problem.Of("", "there are more items here than the limit of 20,000; delete some").AtLine(line)
}
