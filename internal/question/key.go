package question

import (
	"slices"
	"strconv"
	"strings"

	"apollobar/internal/files/yamlfile"
	"apollobar/internal/plain"
	"apollobar/internal/problem"
)

// Key is a key of watches.yaml, and so a flag of add.
type Key struct {
	Name string
	// Help is one line. A word in backquotes names the value, as package flag has it.
	Help   string
	Takes  Value
	Syntax yamlfile.Kind
	// Aliases are other tools' words for it, which an error corrects.
	Aliases []string
	// Example is a valid value.
	Example string

	// Label names its field in the dashboard. Without one, it has none.
	Label string
	Hint  string
	// Blank is what the field means when it is left empty, if it may be.
	Blank   string
	Choices []Choice
	// Rare keeps it out of the way of those that most people want.
	Rare bool

	// incidental says that it changes how a question is asked but not what, and so is not in the fingerprint.
	incidental bool
	// check, if set, refuses a bad value. It is called once for all the entries that repeat one.
	check func(value string) *problem.Problem
}

// Value is the sort of value that a key takes.
type Value int

// The sorts of value. Lines are those of headers.
const (
	Text Value = iota
	Switch
	SwitchOrText
	Lines
)

// Choice is one of the few values that a key takes.
type Choice struct{ Value, Label string }

// Switched reports whether value is a switch's setting, as opposed to text, and which.
// Beside text only true and false are, so that "Yes" can be a phrase.
func (k *Key) Switched(value string) (on, is bool) {
	if k.Takes == Switch || k.Takes == SwitchOrText && isOneOf(value, "true", "false") {
		return ParseSwitch(value)
	}
	return false, false
}

// ParseSwitch reads true, yes or on, and their opposites.
func ParseSwitch(value string) (on, ok bool) {
	on = isOneOf(value, "true", "yes", "on")
	return on, on || isOneOf(value, "false", "no", "off")
}

// IsOn reports whether value is a switch that is on.
func IsOn(value string) bool {
	on, _ := ParseSwitch(value)
	return on
}

func isOneOf(value string, words ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return strings.EqualFold(strings.TrimSpace(value), word) })
}

// Shown is a value as an error may quote it.
func Shown(value string) string {
	const searched, kept = 4096, 40
	return strconv.Quote(plain.Line(plain.Redact(value[:min(len(value), searched)]), kept))
}

// brief is a parser's complaint, short enough to stand in brackets.
func brief(err error) string {
	return plain.Line(strings.TrimPrefix(err.Error(), "error parsing regexp: "), 100)
}
