package watch

import (
	"slices"
	"strings"

	"apollobar/internal/files/setting"
	"apollobar/internal/plain"
	"apollobar/internal/question"
)

// Draft is a watch as it was typed, in the file, in flags or in a form. A switch that is on is "true".
type Draft struct {
	setting.Values
	// partial says that the entry has more in it, or a fault, that the draft does not show.
	partial bool
}

// NewDraft takes keys and their texts in turn.
func NewDraft(pairs ...string) Draft { return Draft{Values: setting.ValuesOf(pairs...)} }

// ID is empty if d has none.
func (d Draft) ID() string { return d.Get("id") }

// IsWhole reports whether d shows all that its entry says, so that any mistake is in one of its values.
func (d Draft) IsWhole() bool { return !d.partial }

// Shown lists the keys that d sets, each once and with secrets hidden.
func (d Draft) Shown() (shown setting.Values) {
	for _, key := range d.keys() {
		texts := d.List(key.Name)
		for i, text := range texts {
			if texts[i] = plain.Redact(text); key.Takes == setting.Headers {
				texts[i] = hideHeader(text)
			}
		}
		shown.Set(key.Name, strings.Join(texts, ", "))
	}
	return shown
}

func hideHeader(line string) string {
	// In a malformed line, what stands for the name may be the secret.
	if _, mistake := setting.ParseHeaders([]string{line}); mistake != nil {
		return plain.Hidden
	}
	name, _ := setting.CutHeader(line)
	return name + ": " + plain.Hidden
}

// keys lists those that d sets, in the order that they are written. Conditions stay in the order that they came.
func (d Draft) keys() (keys []*setting.Key) {
	conditions := slices.DeleteFunc(slices.Clone(d.Values), func(v setting.Value) bool { return question.FindCondition(v.Key) == nil })
	for _, key := range Keys() {
		if d.Index(key.Name) < 0 {
			continue
		}
		if question.FindCondition(key.Name) != nil {
			key, conditions = findKey(conditions[0].Key), conditions[1:]
		}
		keys = append(keys, key)
	}
	return keys
}

// YAML is the entry that Edit writes for d. It holds any secrets that d does.
func (d Draft) YAML() string { return d.block("- ", "\n") + "\n" }

// block writes d as an item of a list, without a final newline.
func (d Draft) block(dash, newline string) string {
	return dash + strings.ReplaceAll(strings.Join(d.pairs(setting.Bare), "\n"), "\n", newline+strings.Repeat(" ", len(dash)))
}

// json writes d on one line, for a list in [ ].
func (d Draft) json() string { return "{" + strings.Join(d.pairs(setting.JSON), ", ") + "}" }

func (d Draft) pairs(s setting.Style) (pairs []string) {
	for _, key := range d.keys() {
		pairs = append(pairs, d.pair(key, s))
	}
	return pairs
}

func (d Draft) pair(key *setting.Key, s setting.Style) string {
	return s.Word(key.Name) + ":" + d.value(key, s)
}

// value is what follows a key's colon, or "" if d does not set the key.
func (d Draft) value(key *setting.Key, s setting.Style) string { return key.YAML(d.List(key.Name), s) }

// says reports whether d and other have the same keys and values, in any order.
func (d Draft) says(other Draft) bool {
	return !slices.ContainsFunc(Keys(), func(key *setting.Key) bool { return d.value(key, setting.JSON) != other.value(key, setting.JSON) })
}
