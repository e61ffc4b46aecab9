// Package yamlfile reads and edits YAML files that people write by hand.
//
// Parsed whole, one slip spoils a file, or worse: an open quote swallows what
// follows without any error. So this package cuts the text into pieces, by
// indentation and commas, and gives yaml.v3 one value at a time. A mistake
// stays in its piece, an edit touches no other, and no alias is ever expanded.
package yamlfile

import (
	"cmp"
	"fmt"
	"strings"
	"unicode"

	"github.com/agnivade/levenshtein"

	"apollobar/internal/problem"
)

// Problem is a mistake in a file, or in what was about to be written to one.
type Problem struct {
	// Line is 0 for what is in no file yet.
	Line int `json:"line"`
	// Key is the key at fault, if any, in lower case.
	Key string `json:"key"`
	// Text gives the cause and then the cure, and quotes no secret.
	Text string `json:"text"`
	// Cause and Cure are the parts of Text, as package problem has them.
	Cause string `json:"cause,omitempty"`
	Cure  string `json:"cure,omitempty"`
}

// ProblemAt places p on a line.
func ProblemAt(line int, p *problem.Problem) *Problem {
	return &Problem{Line: line, Key: p.Key, Text: p.Error(), Cause: p.Cause, Cure: p.Cure}
}

// Unwrap gives the parts of p, for a front end to word.
func (p *Problem) Unwrap() error {
	return &problem.Problem{Class: "invalid", Cause: cmp.Or(p.Cause, p.Text), Cure: p.Cure, Key: p.Key}
}

func (p *Problem) Error() string {
	if p.Line == 0 {
		return p.Text
	}
	return fmt.Sprintf("line %d: %s", p.Line, p.Text)
}

// Problemf makes a Problem from a format such as problem.Errorf takes.
func Problemf(line int, key, format string, args ...any) *Problem {
	return ProblemAt(line, problem.Errorf("invalid", format, args...).WithKey(key))
}

// longestName bounds what is taken for a mistyped name, and so quoted back.
const longestName = 32

// Nearest returns the name that typed is probably a slip for, or "".
func Nearest(typed string, names []string) string {
	if len(typed) > longestName {
		return ""
	}
	typed = strings.ToLower(typed)
	best, least := "", 2
	if len(typed) > 4 {
		least = 3
	}
	for _, name := range names {
		distance := levenshtein.ComputeDistance(typed, name)
		if distance == 2 && len(typed) == len(name) && strings.Trim(typed, name) == "" {
			distance = 1 // two letters swapped
		}
		if distance < least {
			best, least = name, distance
		}
	}
	return best
}

// Suggest is the cure for a name that is not among names.
func Suggest(typed string, names []string) string {
	if near := Nearest(typed, names); near != "" {
		return fmt.Sprintf("did you mean %q?", near)
	}
	return "use one of " + strings.Join(names, ", ")
}

// isName reports whether s is safe to quote back as a key. What is long, has
// punctuation or reads like "Bearer 4f9a" may be part of a secret.
func isName(s string) bool {
	if strings.Contains(s, " ") && strings.ContainsFunc(s, unicode.IsDigit) {
		return false
	}
	return IsChannelName(s)
}

// IsChannelName reports whether s is short and has only letters, digits, spaces, -, _ and dots.
func IsChannelName(s string) bool {
	return s != "" && len(s) <= longestName && !strings.ContainsFunc(s, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("-_. ", r)
	})
}
