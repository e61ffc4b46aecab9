package yamlfile

import (
	"encoding/json"
	"strings"
	"unicode"
	"unicode/utf8"

	"gopkg.in/yaml.v3"

	"apollobar/internal/problem"
)

// Kind is the sort of text that a key takes, which tells a comment from a part of the value.
type Kind int

const (
	// Word is a name, address, number, time or switch. A # after a space cannot be part of one.
	Word Kind = iota
	// Prose is any text.
	Prose
	// Code is text in which a curly quote is probably an editor's doing.
	Code
)

const (
	openingQuotes = "“‘„«"
	curlyQuotes   = openingQuotes + "”’»"
	// indicators are the characters that YAML gives a meaning at the start of a value.
	indicators = "!&*[]{},#|>%@`\"'"
)

// Text reads the value as it was typed: no, 1.10 and ~ are all text. Where YAML
// would change it, or it is empty, there is a problem.
func (p Pair) Text(kind Kind) (string, *problem.Problem) {
	if p.Problem != nil {
		return "", p.Problem
	}
	value := p.Value().Content()
	typed := value.String()
	if comment := strings.TrimLeft(p.Value().String(), blanks); strings.HasPrefix(comment, "#") && typed == "" {
		return "", p.problemf("%s is empty, since YAML takes all from its # for a comment; put it in quotes", p.label())
	}
	if mistake := p.checkStart(value); mistake != nil {
		return "", mistake
	}
	text, ok := literal(typed)
	if !ok {
		var mistake *problem.Problem
		if text, mistake = p.decode(value); mistake != nil {
			return "", mistake
		}
	}
	if text == "" {
		return "", p.problemf("%s has no value; give it one or delete the key", p.label())
	}
	if !value.StartsWith(`"'|>`) {
		if mistake := p.checkUnquoted(value, text, kind); mistake != nil {
			return "", mistake
		}
	}
	return text, nil
}

// checkStart refuses what is no scalar, before yaml.v3 spends anything on it.
func (p Pair) checkStart(value Piece) *problem.Problem {
	typed := value.String()
	switch {
	case value.StartsWith("!&*"):
		return p.problemf("YAML gives the %c that starts %s a meaning of its own; put it in quotes", typed[0], p.label())
	case value.StartsWith("["), startsItem(typed):
		return p.problemf("%s takes one value, and YAML reads this as a list; if it is text, put it in quotes", p.label())
	case p.HoldsKeys():
		return p.problemf("%s takes one value, and YAML reads this as keys; if it is text, put it in quotes", p.label())
	case value.StartsWith("]},%@`"), value.StartsWith("?:") && startsItem("-"+typed[1:]):
		return p.problemf("YAML lets no value start with %c, as %s does; put it in quotes", typed[0], p.label())
	}
	return nil
}

// literal reads a value on one line in which YAML has nothing to interpret, as
// most are. Starting yaml.v3 for each would take most of the time of a load.
func literal(typed string) (text string, ok bool) {
	if strings.ContainsFunc(typed, func(r rune) bool { return r < ' ' || r > '~' && (r == utf8.RuneError || isUnwritable(r)) }) {
		return "", false
	}
	if typed == "" {
		return "", true
	}
	if quote := typed[:1]; quote == `"` || quote == "'" {
		text, rest, closed := strings.Cut(typed[1:], quote)
		return text, closed && withoutComment(rest) == "" && (quote == "'" || !strings.Contains(text, `\`))
	}
	text = withoutComment(typed)
	return text, !strings.ContainsAny(text[:1], indicators) && !strings.Contains(text, ": ") && !strings.HasSuffix(text, ":")
}

func (p Pair) decode(value Piece) (string, *problem.Problem) {
	typed := value.String()
	if !utf8.ValidString(typed) {
		return "", p.problemf("%s holds a character that is not UTF-8; save the file as UTF-8", p.label())
	}
	if i := strings.IndexFunc(typed, isUnwritable); i >= 0 {
		r, _ := utf8.DecodeRuneInString(typed[i:])
		return "", p.problemf("%s holds the invisible character %U; delete it", p.label(), r)
	}
	// JSON has two escapes that yaml.v3 lacks: \/ and surrogate pairs.
	var text string
	if p.inFlow && value.StartsWith(`"`) && json.Unmarshal([]byte(typed), &text) == nil {
		return text, nil
	}
	var document yaml.Node
	err := yaml.Unmarshal([]byte(strings.Repeat(" ", p.indent)+"k: "+typed+"\n"), &document)
	if err != nil || len(document.Content[0].Content) != 2 || document.Content[0].Content[1].Kind != yaml.ScalarNode {
		return "", p.explain(value)
	}
	text = document.Content[0].Content[1].Value
	if value.StartsWith("|>") {
		text = strings.TrimRight(text, "\n")
	}
	return text, nil
}

// isUnwritable reports whether YAML refuses r, or takes it for a line break that no editor shows.
func isUnwritable(r rune) bool {
	return unicode.IsControl(r) && !strings.ContainsRune(spaces, r) || strings.ContainsRune("\u2028\u2029\ufeff\ufffe\uffff", r)
}

// explain says why yaml.v3 refused a value. Its own words name no cure, and may quote a secret.
func (p Pair) explain(value Piece) *problem.Problem {
	typed := value.String()
	for line := range value.Lines() {
		if line.Line > value.Line && strings.HasPrefix(line.Margin(), "\t") {
			return tabProblem(line.Line, p.Key)
		}
	}
	switch {
	case value.StartsWith("|>"):
		return p.problemf("the %c that starts %s opens a block of lines; indent them alike below it, or if it is text, put it in quotes", typed[0], p.label())
	case !value.StartsWith(`"'`) && (strings.Contains(typed, ": ") || strings.HasSuffix(typed, ":")):
		return p.problemf("YAML takes the colon in %s for the end of a key; put it in quotes", p.label())
	case !value.StartsWith(`"'`):
		return p.problemf("YAML cannot read %s as one value; put it in quotes", p.label())
	case quoteEnd(typed) < 0:
		return p.problemf("the quote that opens %s is never closed; end it with a straight %c, or if that is part of the text, put it in quotes of the other kind", p.label(), typed[0])
	case value.From(value.Start+quoteEnd(typed)).Content().String() != "":
		return p.problemf("%s goes on after its closing quote; put it in quotes as a whole: single ones, with any ' inside doubled", p.label())
	}
	return p.problemf("a backslash in %s starts an escape that YAML does not know; put it in single quotes", p.label())
}

// checkUnquoted finds where YAML read text without error, yet not as it was meant.
func (p Pair) checkUnquoted(value Piece, text string, kind Kind) *problem.Problem {
	if hasCurlyQuoting(text, kind) {
		return p.problemf("%s has curly quotes, which count as text; type straight ones, or to keep them, put it in quotes", p.label())
	}
	end := value.End
	previous := ""
	for line := range value.Lines() {
		if line.Line > value.Line && (value.Line > p.Line || line.IsItem() || looksLikeKey(line.String()) || strings.HasSuffix(previous, `\`)) {
			return problem.Of(p.Key, "YAML joins this line to the value of %s above it; correct its indentation, or to keep the lines apart, write %s: |", p.label(), p.label()).AtLine(line.Line)
		}
		previous, end = line.String(), line.Start+len(withoutComment(line.String()))
	}
	if kind != Word && !isComment(text, p.after(end)) {
		return p.problemf("YAML would cut %s short at its #; put it in quotes, or if a comment starts there, put two spaces before the # and one after", p.label())
	}
	return nil
}

// after is the comment that follows an offset on its line, with the space before it.
func (p Pair) after(offset int) string {
	if !strings.HasPrefix(strings.TrimLeft(p.source[offset:], blanks), "#") {
		return ""
	}
	end, _ := lineEnd(p.source, offset)
	return p.source[offset:end]
}

// withoutComment is a line of unquoted text up to any comment.
func withoutComment(line string) string {
	for i := 1; i < len(line); i++ {
		if line[i] == '#' && isBlank(line[i-1]) {
			line = line[:i]
		}
	}
	return strings.TrimRight(line, blanks)
}

// isComment reports whether what YAML dropped after text was meant as a comment.
// It was not in "Issue #42", "Order # A42", "press #" or "grep 'a # b'".
func isComment(text, dropped string) bool {
	before, after, found := strings.Cut(dropped, "#")
	if !found {
		return true
	}
	after = strings.TrimLeft(after, "#")
	words := strings.TrimLeft(after, blanks)
	if quote, _ := scanQuotes(text); quote != 0 && strings.ContainsRune(words, quote) || words != "" && words == after {
		return false
	}
	first, _, _ := strings.Cut(words, " ")
	return before != " " || first != "" && !strings.ContainsFunc(first, unicode.IsDigit)
}

// scanQuotes follows the quotes in text as a shell does. It gives the one left
// open, and whether a curly quote opens outside them all.
func scanQuotes(text string) (open rune, curly bool) {
	escaped := false
	for _, r := range text {
		switch {
		case escaped:
			escaped = false
		case r == '\\':
			escaped = open != '\''
		case r == open:
			open = 0
		case open != 0:
		case r == '"', r == '\'':
			open = r
		case r == '“', r == '‘', r == '„':
			curly = true
		}
	}
	return open, curly
}

func hasCurlyQuoting(text string, kind Kind) bool {
	first, size := utf8.DecodeRuneInString(text)
	last, _ := utf8.DecodeLastRuneInString(text[size:])
	if strings.ContainsRune(curlyQuotes, first) && strings.ContainsRune(curlyQuotes+`"'`, last) {
		return true
	}
	if kind != Code {
		return false
	}
	_, curly := scanQuotes(text)
	return curly
}

// looksLikeKey reports whether a line is a key that lacks the space after its colon.
func looksLikeKey(line string) bool {
	key, rest, found := strings.Cut(line, ":")
	return found && !strings.HasPrefix(rest, "//") && key != "" &&
		!strings.ContainsFunc(key, func(r rune) bool { return !unicode.IsLetter(r) && r != '_' })
}
