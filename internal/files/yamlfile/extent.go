package yamlfile

// extent decides which of the lines after a key belong to its value.
type extent struct {
	pair  Pair
	limit int // the end of the mapping

	// The rest is worked out at the value's second line, since most have none.
	measured bool
	inline   bool // the value starts on the key's line
	nested   int  // the indentation of its second line
	reach    int  // the end of its quote or bracket, or if that is left open, of all that it could hold
	closed   bool
}

func (e *extent) takes(line Line) bool {
	if line.Verbatim {
		return true
	}
	if e.endsAt(line) {
		return false
	}
	if !e.measured {
		e.measure(line)
	}
	deeper := line.Indent > e.pair.indent
	switch key, _ := line.Key(); {
	case line.Start < e.reach:
		return deeper || e.closed
	case line.IsItem():
		return deeper || !e.inline
	case key == "":
		return deeper
	}
	return !e.inline && (line.Indent >= e.nested || !e.isSibling(line))
}

// endsAt reports whether line has the next key, which no open quote or bracket may swallow.
func (e *extent) endsAt(line Line) bool {
	if line.Indent > e.pair.indent || line.IsItem() {
		return false
	}
	key, _ := line.Key()
	return key != ""
}

func (e *extent) measure(second Line) {
	value := e.pair.Value().To(e.limit).Content()
	e.measured, e.inline, e.nested = true, value.Line == e.pair.Line, second.Indent
	if !value.StartsWith(`[{"'`) || value.Start > second.Start {
		return
	}
	for line := range value.Lines() {
		if line.Line > value.Line && e.endsAt(line) {
			value.End = line.Start
			break
		}
	}
	if value.StartsWith("[{") {
		flow := value.Flow()
		e.reach, e.closed = flow.End, flow.Closed
	} else if size := quoteEnd(value.String()); size > 0 {
		e.reach, e.closed = value.Start+size, true
	} else {
		e.reach = value.End
	}
}

// isSibling reports whether a line that is indented between a nested key and
// that key's own keys more likely stands beside it than under it.
func (e *extent) isSibling(line Line) bool {
	_, rest := line.Key()
	rest = rest.Content()
	return e.pair.indent > 0 && (rest.String() == "" || rest.StartsWith("{"))
}
