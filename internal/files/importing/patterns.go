package importing

import (
	"regexp"
	"strings"
	"unicode"

	"apollobar/internal/plain"
)

var (
	// patternPiece is a class in brackets, an escape, or a count with no least.
	patternPiece = plain.Pattern(`\[\^?\]?(?:\\.|[^\]\\])*\]|\\.|\{,\d+\}`)
	indented     = plain.Pattern(`^\^(?: |\\[st])(?:[^*?]|$)`)
)

// pattern turns one of Python's regular expressions for a line into one of Go's.
func (j *job) pattern(python string) string {
	const word = `\pL\pN_` // Go's \w knows only ASCII
	expression := patternPiece().ReplaceAllStringFunc(python, func(piece string) string {
		switch {
		case piece == `\w`:
			return "[" + word + "]"
		case piece == `\W`:
			return "[^" + word + "]"
		case piece == `\Z`:
			return "$"
		case piece[0] == '[':
			return strings.NewReplacer(`\\`, `\\`, `\w`, word).Replace(piece)
		case piece[0] == '{':
			return "{0" + piece[1:]
		}
		return piece
	})
	_, err := regexp.Compile(expression)
	switch isForeign := func(r rune) bool { return r > unicode.MaxASCII && unicode.IsLetter(r) }; {
	case err != nil, strings.Contains(python, `\b`) && strings.ContainsFunc(python, isForeign):
		j.refuse("its regular expression uses what Go's do not have, such as a look-ahead or a back-reference")
	case indented().MatchString(python):
		j.refuse("its regular expression looks for indentation, which a watch does not see")
	}
	return expression
}

// anyOf joins regular expressions, and keeps the flags of each to itself.
func anyOf(patterns []string) string {
	var all []string
	for _, p := range patterns {
		if len(patterns) > 1 && strings.HasPrefix(p, "(?") {
			p = "(?:" + p + ")"
		}
		all = append(all, p)
	}
	return strings.Join(all, "|")
}

// setPrograms gives the draft jq programs, joined by an operator. The results go in an array,
// so that null or none at all is a text like any other, and the value that follows it is news.
func (j *job) setPrograms(programs []string, operator string) {
	var all []string
	for _, p := range programs {
		if p = strings.TrimSpace(p); strings.Contains(p, "#") {
			p += "\n" // which ends any comment
		}
		if len(programs) > 1 {
			p = "(" + p + ")"
		}
		all = append(all, p)
	}
	if all != nil {
		j.draft.Set("jq", "["+strings.Join(all, operator)+"]")
	}
}

var jsonPathStep = plain.Pattern(`^(?:(\.\.?)([\pL_][\pL\pN_]*)|\.?\[(?:(-?\d+)|'([^'"\\]*)'|"([^"\\]*)")\]|\.?\[\*\]|\.\*)`)

// jsonPathToJQ returns "" for a path with more than names, places and stars.
func jsonPathToJQ(path string) string {
	rest, hasRoot := strings.CutPrefix(strings.TrimSpace(path), "$")
	if !hasRoot && !strings.HasPrefix(rest, "[") {
		rest = "." + rest
	}
	var program strings.Builder
	for rest != "" {
		step := jsonPathStep().FindStringSubmatch(rest)
		if step == nil {
			return ""
		}
		switch name := step[2] + step[4] + step[5]; {
		case step[1] == "..":
			program.WriteString(` | .. | objects | select(has("` + name + `"))["` + name + `"]`)
		case name != "":
			program.WriteString(`["` + name + `"]`)
		default:
			program.WriteString("[" + step[3] + "]")
		}
		rest = rest[len(step[0]):]
	}
	return strings.TrimPrefix("."+program.String(), ". | ")
}
