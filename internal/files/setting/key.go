package setting

import (
	"slices"
	"strings"

	"apollobar/internal/files/yamlfile"
	"apollobar/internal/problem"
)

// Key describes one setting of a watch, a channel or the model. Its reader, its
// writer, its flag and its field in a form all follow from this.
type Key struct {
	Name string
	// Help is one line. A word in backquotes names the value, as package flag has it.
	Help   string
	Takes  Takes
	Syntax yamlfile.Kind
	// Aliases are other tools' words for it, which an error corrects.
	Aliases []string
	// Example is a valid value.
	Example string
	// Check, if set, refuses a bad value.
	Check func(value string) *problem.Problem

	// Label names its field in the dashboard. Without one, it has none.
	Label, Hint string
	// Blank is what the field means when it is left empty, if it may be.
	Blank   string
	Choices []Choice
	// Rare keeps it out of the way of those that most people want.
	Rare     bool
	Required bool

	// Incidental says that it changes how a question is asked but not what, and so is not in the fingerprint.
	Incidental bool
	// Secret is kept in the keychain, and never shown.
	Secret bool
	// Address says where the secrets are sent.
	Address bool
	// Topic is an address whose last step is made up at random, and which a phone must be given.
	Topic bool
	// Command says that it makes something run on this machine, so that the dashboard never writes it.
	Command bool
	// Acts says that it may change something at a site, so that an assistant needs leave to run commands for it.
	Acts bool
	// Personal says that it lends a check the person's own sign-in, so that no assistant ever writes it.
	Personal bool
}

// Takes is the sort of value that a key takes.
type Takes int

// The sorts of value. The last two are lists, and each of Headers is "Name: value".
const (
	Text Takes = iota
	Switch
	SwitchOrText
	Names
	Headers
)

// IsList reports whether the key takes several values.
func (k *Key) IsList() bool { return k.Takes >= Names }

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
	on = IsOn(value)
	return on, on || isOneOf(value, "false", "no", "off")
}

// IsOn reports whether value is a switch that is on.
func IsOn(value string) bool { return isOneOf(value, "true", "yes", "on") }

func isOneOf(value string, words ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return strings.EqualFold(strings.TrimSpace(value), word) })
}
