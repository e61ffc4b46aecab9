package setting

import (
	"strings"

	"apollobar/internal/files/yamlfile"
)

// Style is a way to write values.
type Style int

// The styles. The last two fit on one line, and within { }.
const (
	Bare   Style = iota // in quotes only where they are needed
	Quoted              // with all text in quotes
	Inline
	JSON
)

// YAML is what follows the key's colon, from its space or newline on, or "" for no texts.
func (k *Key) YAML(texts []string, s Style) string {
	if len(texts) == 0 {
		return ""
	}
	items := make([]string, len(texts))
	for i, text := range texts {
		if items[i] = s.Word(text); k.Takes == Headers {
			name, value := CutHeader(text)
			items[i] = s.Word(name) + ": " + s.text(value)
		}
	}
	text := texts[0]
	_, readsAsSwitch := ParseSwitch(text)
	switch _, isSwitch := k.Switched(text); {
	case k.Takes == Names:
		return " [" + strings.Join(items, ", ") + "]"
	case k.Takes == Headers && s >= Inline:
		return " {" + strings.Join(items, ", ") + "}"
	case k.Takes == Headers:
		return "\n  " + strings.Join(items, "\n  ")
	case text == "true" && isSwitch:
		return " true"
	case s == Bare && k.Takes == SwitchOrText && readsAsSwitch && !isSwitch:
		s = Quoted
	case s == Quoted && k.Syntax == yamlfile.Word:
		s = Bare
	}
	return " " + s.text(text)
}

func (s Style) text(text string) string {
	switch s {
	case Bare:
		return yamlfile.Scalar(text)
	case Quoted:
		return yamlfile.Quoted(text)
	}
	return s.Word(text)
}

// Word writes a key, or an item of a list in [ ].
func (s Style) Word(text string) string {
	if s == JSON {
		return yamlfile.JSON(text)
	}
	return yamlfile.Inline(text)
}
