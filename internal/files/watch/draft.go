package watch

import (
	"maps"
	"reflect"
	"strings"
	"sync"

	"apollobar/internal/files/setting"
	"apollobar/internal/files/yamlfile"
	"apollobar/internal/plain"
	"apollobar/internal/question"
)

// Draft is a watch as it was typed, in the file, in flags or in a form.
// An empty field is absent, and a switch that is on is "true".
type Draft struct {
	ID    string `json:"id,omitempty"`
	Title string `json:"title,omitempty"`
	Link  string `json:"link,omitempty"`

	Run string `json:"run,omitempty"`
	Dir string `json:"dir,omitempty"`
	URL string `json:"url,omitempty"`
	// Headers are each "Name: value".
	Headers []string `json:"headers,omitempty"`
	Render  string   `json:"render,omitempty"`

	Select string `json:"select,omitempty"`
	JQ     string `json:"jq,omitempty"`
	Ignore string `json:"ignore,omitempty"`

	Contains string `json:"contains,omitempty"`
	Lacks    string `json:"lacks,omitempty"`
	Matches  string `json:"matches,omitempty"`
	Below    string `json:"below,omitempty"`
	Above    string `json:"above,omitempty"`
	Decimal  string `json:"decimal,omitempty"`
	InStock  string `json:"in_stock,omitempty"`
	Changes  string `json:"changes,omitempty"`
	NewItem  string `json:"new_item,omitempty"`
	Exists   string `json:"exists,omitempty"`

	Every   string   `json:"every,omitempty"`
	Cron    string   `json:"cron,omitempty"`
	After   string   `json:"after,omitempty"`
	Until   string   `json:"until,omitempty"`
	Repeat  string   `json:"repeat,omitempty"`
	Timeout string   `json:"timeout,omitempty"`
	Notify  []string `json:"notify,omitempty"`

	// More holds the keys that have no field above. Get and Set reach them all.
	More map[string]string `json:"more,omitempty"`

	// partial says that the entry has more in it, or a fault, that the draft does not show.
	partial bool
}

// fieldIndex finds a field of Draft that holds one value by its key.
var fieldIndex = sync.OnceValue(func() map[string]int {
	index := map[string]int{}
	for field := range reflect.TypeFor[Draft]().Fields() {
		if key, _, _ := strings.Cut(field.Tag.Get("json"), ","); field.Type.Kind() == reflect.String {
			index[key] = field.Index[0]
		}
	}
	return index
})

// Get returns the value of a key that takes one.
func (d *Draft) Get(key string) string {
	if i, ok := fieldIndex()[key]; ok {
		return reflect.ValueOf(d).Elem().Field(i).String()
	}
	return d.More[key]
}

// Set gives a key its one value, or removes it if that is empty. No copy of d is affected.
func (d *Draft) Set(key, value string) {
	if i, ok := fieldIndex()[key]; ok {
		reflect.ValueOf(d).Elem().Field(i).SetString(value)
		return
	}
	more := map[string]string{}
	maps.Copy(more, d.More)
	if more[key] = value; value == "" {
		delete(more, key)
	}
	if d.More = more; len(more) == 0 {
		d.More = nil
	}
}

// IsWhole reports whether d shows all that its entry says, so that any mistake is in one of its values.
func (d *Draft) IsWhole() bool { return !d.partial }

// Field is a key and its value, for display.
type Field struct {
	Key   string `json:"key"`
	Value string `json:"value"`
}

// Fields lists the keys that d sets, with secrets hidden.
func (d Draft) Fields() []Field {
	var fields []Field
	for _, key := range keyNames() {
		var value string
		switch key {
		case headersKey:
			value = hideHeaders(d.Headers)
		case notifyKey:
			value = plain.Redact(strings.Join(d.Notify, ", "))
		default:
			value = plain.Redact(d.Get(key))
		}
		if value != "" {
			fields = append(fields, Field{key, value})
		}
	}
	return fields
}

func hideHeaders(lines []string) string {
	hidden := make([]string, len(lines))
	for i, line := range lines {
		hidden[i] = plain.Hidden
		// In a malformed line, what stands for the name may be the secret.
		if _, mistake := setting.ParseHeaders([]string{line}); mistake == nil {
			name, _ := cutHeader(line)
			hidden[i] = name + ": " + plain.Hidden
		}
	}
	return strings.Join(hidden, ", ")
}

func cutHeader(line string) (name, value string) {
	name, value, _ = strings.Cut(line, ":")
	return strings.Trim(name, " \t"), strings.Trim(value, " \t")
}

// YAML is the entry that Append writes for d. It holds any secrets that d does.
func (d Draft) YAML() string { return d.block("- ", "\n") + "\n" }

// block writes d as an item of a list, without a final newline.
func (d Draft) block(dash, newline string) string {
	return dash + strings.ReplaceAll(strings.Join(d.pairs(bare), "\n"), "\n", newline+strings.Repeat(" ", len(dash)))
}

// json writes d on one line, for a list in [ ].
func (d Draft) json() string { return "{" + strings.Join(d.pairs(asJSON), ", ") + "}" }

// style is a way to write values.
type style int

const (
	bare   style = iota // in quotes only where they are needed
	quoted              // with all text in quotes
	asJSON              // for a place inside { }
)

func (d Draft) pairs(s style) []string {
	var pairs []string
	for _, key := range keyNames() {
		if pair := d.pair(key, s); pair != "" {
			pairs = append(pairs, pair)
		}
	}
	return pairs
}

// pair is "key: value", or "" if d does not set the key.
func (d Draft) pair(key string, s style) string {
	value := d.value(key, s)
	switch {
	case value == "":
		return ""
	case s == asJSON:
		key = yamlfile.JSON(key)
	}
	return key + ":" + value
}

// value is what follows a key's colon, or "" if d does not set the key.
func (d Draft) value(key string, s style) string {
	switch key {
	case headersKey:
		return writeHeaders(d.Headers, s)
	case notifyKey:
		return writeNames(d.Notify, s)
	}
	k, text := findKey(key), d.Get(key)
	_, readsAsSwitch := question.ParseSwitch(text)
	switch _, isSwitch := k.Switched(text); {
	case text == "":
		return ""
	case text == "true" && isSwitch:
		return " true"
	case s == bare && k.Takes == question.SwitchOrText && readsAsSwitch && !isSwitch:
		return " " + quoted.write(text)
	case s == quoted && k.Syntax == yamlfile.Word:
		return " " + bare.write(text)
	default:
		return " " + s.write(text)
	}
}

func (s style) write(text string) string {
	switch s {
	case asJSON:
		return yamlfile.JSON(text)
	case quoted:
		return yamlfile.Quoted(text)
	}
	return yamlfile.Scalar(text)
}

func writeHeaders(lines []string, s style) string {
	if len(lines) == 0 {
		return ""
	}
	pairs := make([]string, len(lines))
	for i, line := range lines {
		name, value := cutHeader(line)
		pairs[i] = s.word(name) + ": " + s.write(value)
	}
	if s == asJSON {
		return " {" + strings.Join(pairs, ", ") + "}"
	}
	return "\n  " + strings.Join(pairs, "\n  ")
}

func writeNames(names []string, s style) string {
	if len(names) == 0 {
		return ""
	}
	items := make([]string, len(names))
	for i, name := range names {
		items[i] = s.word(name)
	}
	return " [" + strings.Join(items, ", ") + "]"
}

// word writes a key, or an item of a list in [ ].
func (s style) word(text string) string {
	if s != asJSON && isID(text) {
		return text
	}
	return yamlfile.JSON(text)
}
