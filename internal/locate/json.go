package locate

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"apollobar/internal/document/jq"
	"apollobar/internal/problem"
)

func (o *Outline) readJSON(source string) error {
	if len(source) > maxJSON {
		return problem.Errorf("JSON too large", "the JSON is past the limit of %d MiB for choosing; type a filter in {jq}", maxJSON>>20)
	}
	values, err := jq.Decode(source)
	if err != nil {
		return problem.Errorf("not JSON", "the page is not readable JSON (%v); check the address", err)
	}
	o.Root = o.readValue("", values[0])
	return nil
}

func (o *Outline) readValue(label string, value any) *Box {
	b := &Box{Look: "member", Label: label, value: value}
	add := func(label string, value any) {
		if !o.isFull() {
			b.Children = append(b.Children, o.readValue(label, value))
		}
	}
	switch value := value.(type) {
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			add(key, value[key])
		}
	case []any:
		b.isArray = true
		for _, item := range value {
			add("", item)
		}
	}
	if b.Children == nil {
		b.Text = jq.Text(value)
	}
	return o.add(b)
}

// filter returns the jq filter for b, which finds an item of a list by what it is and never by where.
func (b *Box) filter() (Narrowing, error) {
	if b.parent == nil && !b.isArray {
		return Narrowing{}, nil
	}
	filter := ""
	for at, below := b, (*Box)(nil); at.parent != nil; at, below = at.parent, at {
		step := field(at.Label)
		if at.parent.isArray {
			test, ok := at.identity(below)
			if !ok {
				return Narrowing{}, errNoHold
			}
			if step = "[]" + test; test != "" && filter != "" {
				filter = " | " + rooted(filter)
			}
		}
		filter = step + filter
	}
	if filter = rooted(filter); b.value == nil {
		filter += " | tostring" // since null alone would be an error
	} else if b.value == "" {
		filter += ` | if . == "" then "none" end` // and so would no text
	}
	return Narrowing{Key: "jq", Value: filter}, nil
}

// identity returns what selects b among the items of its list, by a member other than the one that is watched.
func (b *Box) identity(watched *Box) (string, bool) {
	object, _ := b.value.(map[string]any)
	items := b.parent.value.([]any)
	for _, key := range slices.Concat(identities, slices.Sorted(maps.Keys(object))) {
		_, isText := object[key].(string)
		_, isNumber := object[key].(json.Number)
		words := wordsOf(key)
		if !isText && !isNumber || len(words) == 0 || !slices.Contains(identities, words[len(words)-1]) || watched != nil && watched.Label == key {
			continue
		}
		sharing := 0
		for _, item := range items {
			if other, _ := item.(map[string]any); other[key] == object[key] {
				sharing++
			}
		}
		if sharing == 1 {
			return " | select(" + rooted(field(key)) + " == " + jqLiteral(object[key]) + ")", true
		}
	}
	return "", len(items) == 1
}

// identities are words for what an object is, as opposed to how it stands, the surest first.
var identities = strings.Fields("id uuid guid sku slug key code name title symbol label url number size ticker currency country city product model")

func field(key string) string {
	if identifier().MatchString(key) && !strings.Contains(key, "-") {
		return "." + key
	}
	return "[" + jqLiteral(key) + "]"
}

func rooted(path string) string { return "." + strings.TrimPrefix(path, ".") }

func jqLiteral(value any) string {
	list := jq.Text([]any{value})
	return list[1 : len(list)-1]
}
