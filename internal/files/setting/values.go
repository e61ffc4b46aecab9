package setting

import "slices"

// Values are the keys that were given, in the order that they came. A list has an item for each of its texts.
type Values []Value

// Value is a key and its text.
type Value struct {
	Key  string `json:"key"`
	Text string `json:"value"`
}

// ValuesOf takes keys and their texts in turn. An empty text is none.
func ValuesOf(pairs ...string) (v Values) {
	for pair := range slices.Chunk(pairs, 2) {
		if pair[1] != "" {
			v = append(v, Value{pair[0], pair[1]})
		}
	}
	return v
}

// Index is the place of key, or -1.
func (v Values) Index(key string) int {
	return slices.IndexFunc(v, func(value Value) bool { return value.Key == key })
}

// Get is the text of a key that takes one, or "".
func (v Values) Get(key string) string {
	if i := v.Index(key); i >= 0 {
		return v[i].Text
	}
	return ""
}

// List is all the texts of a key.
func (v Values) List(key string) (texts []string) {
	for _, value := range v {
		if value.Key == key {
			texts = append(texts, value.Text)
		}
	}
	return texts
}

// Set gives a key its text, or removes it if that is empty. No copy of v is affected.
func (v *Values) Set(key, text string) { v.replace(key, ValuesOf(key, text)) }

// SetList is Set for a list.
func (v *Values) SetList(key string, texts []string) {
	values := make(Values, len(texts))
	for i, text := range texts {
		values[i] = Value{key, text}
	}
	v.replace(key, values)
}

func (v *Values) replace(key string, with Values) {
	at := v.Index(key)
	if at < 0 {
		at = len(*v)
	}
	*v = slices.DeleteFunc(slices.Clone(*v), func(value Value) bool { return value.Key == key })
	*v = slices.Insert(*v, at, with...)
}
