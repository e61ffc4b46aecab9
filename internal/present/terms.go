package present

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"apollobar/dispatcher"
	"apollobar/internal/plain"
	"apollobar/internal/problem"
)

// Terms are what a front end calls the things that a person is told to use.
type Terms struct {
	// Key names a key of watches.yaml.
	Key problem.Terms
	// Action names the way to ask for an action on the watch id.
	Action func(action dispatcher.Action, id string) string
}

var (
	// Buttons are the terms of the menu.
	Buttons = Terms{problem.YAMLTerms, func(action dispatcher.Action, _ string) string { return Label(action) }}
	// Commands are those of the CLI.
	Commands = Terms{problem.YAMLTerms, command}
	// Flags are those of `add`, whose watch is in no file yet.
	Flags = Terms{flag, command}
)

// Label is what an action's button or row says.
func Label(action dispatcher.Action) string {
	if action == dispatcher.Run {
		return "Run Now"
	}
	words := strings.Split(string(action), "-")
	for i, word := range words {
		words[i] = Capital(word)
	}
	return strings.Join(words, " ")
}

// LabelOn is Label for a button of one watch.
func LabelOn(w dispatcher.Watch, action dispatcher.Action) string {
	if action == dispatcher.Revive && w.Unsure {
		return "Accept This Page"
	}
	return Label(action)
}

func command(action dispatcher.Action, id string) string {
	if action == dispatcher.ResumeAll {
		action, id = dispatcher.Resume, "--all"
	}
	return fmt.Sprintf("`apollo-watch %s %s`", action, id)
}

func flag(key, value string) string {
	if key == "headers" {
		key = "header"
	}
	if strings.Contains(value, " ") {
		value = "'" + value + "'"
	} else if value == "true" {
		value = ""
	}
	return strings.TrimSpace("--" + strings.ReplaceAll(key, "_", "-") + " " + value)
}

// Trouble is an error in one front end's terms.
type Trouble struct {
	Cause string `json:"cause"`
	Cure  string `json:"cure"`
	// Key is the key of watches.yaml that is at fault, if one is.
	Key string `json:"key"`
}

func (t *Trouble) Error() string {
	if t.Cure == "" {
		return t.Cause
	}
	return t.Cause + "; " + t.Cure
}

// Trouble words an error from its parts. Without any, its whole text is the cause.
func (t Terms) Trouble(text string, parts *problem.Problem) *Trouble {
	if parts == nil {
		return &Trouble{Cause: text}
	}
	cause := parts.WithCure("")
	if rest, ok := strings.CutPrefix(parts.Cause, parts.Key+" "); ok && parts.Key != "" { // the key is its subject
		cause.Cause = t.Key(parts.Key, "") + " " + rest
	}
	return &Trouble{cause.Error(), parts.CureIn(t.Key), parts.Key}
}

// Refusal words the error of a request.
func (t Terms) Refusal(err error) *Trouble {
	parts := problem.From(err)
	if parts.Error() != err.Error() { // it was wrapped in words that must not be lost
		return &Trouble{Cause: err.Error(), Key: parts.Key}
	}
	return t.Trouble("", parts)
}

// Name is how a sentence refers to w, where no id is on show.
func Name(w dispatcher.Watch) string { return "“" + plain.Line(w.Title, 60) + "”" }

// Count gives "1 watch" or "2 watches".
func Count(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return fmt.Sprintf("%d %s", n, many)
}

// Capital starts text with a capital, unless it starts with the name of a file, a host or a program.
func Capital(text string) string {
	word, _, _ := strings.Cut(text, " ")
	if word == "" || word == "jq" || word == "url" || strings.ContainsFunc(word, func(r rune) bool { return !unicode.IsLower(r) }) {
		return text
	}
	first, size := utf8.DecodeRuneInString(text)
	return string(unicode.ToUpper(first)) + text[size:]
}

// Sentence sets one of the product's lower-case messages as a sentence.
func Sentence(text string) string {
	if last, _ := utf8.DecodeLastRuneInString(strings.TrimSuffix(text, `"`)); text == "" || strings.ContainsRune(".?!…", last) {
		return Capital(text)
	}
	return Capital(text) + "."
}
