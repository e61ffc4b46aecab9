package yamlfile

import (
	"fmt"
	"strings"
	"unicode"
)

// Scalar writes text so that Pair.Text reads it back exactly: bare where that
// is safe, else in quotes. It must be valid UTF-8.
func Scalar(text string) string {
	bare := Pair{Piece: Whole(text)}
	if read, mistake := bare.Text(Code); mistake == nil && read == text && !strings.ContainsFunc(text, needsEscape) {
		return text
	}
	return Quoted(text)
}

// Quoted writes text in whichever quotes read better.
func Quoted(text string) string {
	if strings.ContainsAny(text, `"\`) && !strings.ContainsFunc(text, needsEscape) {
		return "'" + strings.ReplaceAll(text, "'", "''") + "'"
	}
	return JSON(text)
}

// JSON writes text in double quotes, with only the escapes that JSON and YAML share.
func JSON(text string) string {
	var b strings.Builder
	b.WriteByte('"')
	for _, r := range text {
		switch {
		case r == '"', r == '\\':
			b.WriteString(`\` + string(r))
		case r == '\n':
			b.WriteString(`\n`)
		case r == '\t':
			b.WriteString(`\t`)
		case needsEscape(r):
			fmt.Fprintf(&b, `\u%04x`, r)
		default:
			b.WriteRune(r)
		}
	}
	return b.String() + `"`
}

func needsEscape(r rune) bool { return unicode.IsControl(r) || isUnwritable(r) }

// InFlow reports whether m is written in { }.
func (m Mapping) InFlow() bool { return m.flow != nil }

// Add is the whole text with "key: value" put last in m, which must have a key
// already. Lines after the first are indented to match.
func (m Mapping) Add(pair string) string {
	if m.flow != nil {
		return m.flow.Add(pair)
	}
	last := m.Pairs[len(m.Pairs)-1]
	return last.source[:last.End] + m.Pairs[0].indented("\n"+pair) + last.source[last.End:]
}

// Delete is the whole text without p, one of at least two pairs of m.
func (m Mapping) Delete(p Pair) string {
	if m.flow != nil {
		return m.flow.Delete(p.Start)
	}
	start, end := p.WholeLines()
	if strings.Trim(p.Margin(), blanks) != "" { // a list's dash, which the next line takes over
		start, end = p.Start, len(p.source)-len(strings.TrimLeft(p.source[p.End:], spaces))
	}
	return p.source[:start] + p.source[end:]
}

// Comment is the comment that follows a value of one line, with the space before it.
func (p Pair) Comment() string {
	value := p.Value().Content()
	typed := value.String()
	size := len(withoutComment(typed))
	switch {
	case p.inFlow, typed == "", strings.ContainsAny(p.String(), "\r\n"):
		return ""
	case value.StartsWith(`"'`) && quoteEnd(typed) > 0:
		size = quoteEnd(typed)
	case value.StartsWith("[{"):
		size = value.Flow().End - value.Start
	}
	return p.after(value.Start + size)
}

// Replace is the whole text with another value for p. The value starts with
// the space or the newline that follows the colon.
func (p Pair) Replace(value string) string {
	first, rest, _ := strings.Cut(value, "\n")
	if rest != "" {
		rest = p.indented("\n" + rest)
	}
	// What YAML took for a comment may be the end of the value that is now put in quotes.
	if comment := p.Comment(); !strings.Contains(first, comment) {
		first += comment
	}
	return p.source[:p.value] + first + rest + p.source[p.End:]
}

func (p Pair) indented(lines string) string {
	return strings.ReplaceAll(lines, "\n", Newline(p.source)+strings.Repeat(" ", p.indent))
}

// Rename is Replace that also gives p another key.
func (p Pair) Rename(key, value string) string {
	return p.source[:p.Start] + key + ":" + p.Replace(value)[p.value:]
}
