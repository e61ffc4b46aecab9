package question

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strconv"

	"apollobar/internal/plain"
)

// Question is the values of a source, any narrowings and a condition. Programs
// rely on the keys that have fields of their own. All later ones are in More.
type Question struct {
	Run string
	// Dir is as typed: it may be empty, relative or start with ~.
	Dir string

	URL     string
	Headers http.Header
	Render  bool

	Select string
	JQ     string
	Ignore string

	Condition Goal
	More      map[string]string

	// Guess lets a check choose the part of a shop's page to read. It is set only while a person is there to see what was chosen.
	Guess bool `json:"-"`

	// reader, if set, takes the place of the question's own condition.
	reader *Condition
}

// Goal is a condition with its values.
type Goal struct {
	Kind Kind
	// Text is the condition's value, unless that is a switch or became Number.
	Text   string
	Number float64
	// Decimal is ",", "." or empty.
	Decimal string
	// Percent says that Number was typed as a percentage.
	Percent bool
}

// Value is that of a source, a narrowing or an option: "true" for a switch that is on, and empty if there is none.
func (q *Question) Value(key string) string {
	switch field := q.field(key); {
	case field != nil:
		return *field
	case key == "render" && q.Render:
		return "true"
	case key == "headers" && len(q.Headers) > 0:
		return fmt.Sprintf("%q", q.Headers)
	}
	return q.More[key]
}

func (q *Question) set(key, value string) {
	switch field := q.field(key); {
	case field != nil:
		*field = value
	case key == "render":
		q.Render = true
	case q.More == nil:
		q.More = map[string]string{key: value}
	default:
		q.More[key] = value
	}
}

func (q *Question) field(key string) *string {
	switch key {
	case "run":
		return &q.Run
	case "dir":
		return &q.Dir
	case "url":
		return &q.URL
	case "select":
		return &q.Select
	case "jq":
		return &q.JQ
	case "ignore":
		return &q.Ignore
	case "decimal":
		return &q.Condition.Decimal
	}
	return nil
}

// Source is nil for a question that has none.
func (q *Question) Source() *Source {
	for _, s := range sources {
		if q.Value(s.Name) != "" {
			return s
		}
	}
	return nil
}

func (q *Question) narrowings() []*Narrowing {
	var used []*Narrowing
	for _, n := range narrowings {
		if q.Value(n.Name) != "" {
			used = append(used, n)
		}
	}
	return used
}

// condition is nil where the source gives its own verdict.
func (q *Question) condition() *Condition {
	if q.reader != nil {
		return q.reader
	}
	return q.Condition.Kind.condition()
}

// Remembers reports whether a check leaves a Baseline for the next.
func (q Question) Remembers() bool {
	s := q.Source()
	return q.Condition.Kind.HasBaseline() || s != nil && s.Remembers
}

// Fingerprint identifies what q asks. It is kept in the state file, where a
// different one arms the watch again, so no release may change it.
func (q Question) Fingerprint() string {
	c := q.Condition
	if IsOn(c.Text) && c.Kind.condition() != nil && c.Kind.condition().Takes == SwitchOrText {
		c.Text = "" // a phrase such as "Yes" was stored under the fingerprint of true
	}
	parts := []string{q.Run, q.URL, q.Select, q.JQ, q.Ignore, string(c.Kind), c.Text, strconv.FormatFloat(c.Number, 'g', -1, 64), c.Decimal}
	if len(q.More) > 0 {
		for _, name := range slices.Sorted(maps.Keys(q.More)) {
			if !slices.ContainsFunc(Keys(), func(k *Key) bool { return k.Name == name && k.incidental }) {
				parts = append(parts, name, q.More[name])
			}
		}
	}
	data := make([]byte, 0, 256)
	for _, part := range parts {
		data = append(strconv.AppendInt(data, int64(len(part)), 10), ':')
		data = append(data, part...)
	}
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:8])
}

// Describe puts what is awaited in plain words, on one line.
func (q Question) Describe() string {
	s, c := q.Source(), q.condition()
	switch {
	case s == nil, c == nil && s.alone == nil:
		return "nothing"
	case c == nil:
		return s.alone(q)
	}
	about := s.subject
	for _, n := range q.narrowings() {
		if n.subject != nil {
			about = n.subject(q.Value(n.Name))
		}
	}
	return c.describe(q.Condition, about)
}

// Advice returns warnings about a question that is valid but may not do what was meant.
func (q Question) Advice() []string {
	var advice []string
	for _, kind := range q.kinds() {
		if kind.advise != nil {
			advice = append(advice, kind.advise(q)...)
		}
	}
	return advice
}

// kinds lists those that q is made of.
func (q *Question) kinds() []*About {
	used := make([]*About, 0, 4)
	if s := q.Source(); s != nil {
		used = append(used, &s.About)
	}
	for _, n := range q.narrowings() {
		used = append(used, &n.About)
	}
	if c := q.condition(); c != nil {
		used = append(used, &c.About)
	}
	return used
}

// cite quotes what the person typed, for a description.
func cite(typed string) string { return `"` + plain.Line(typed, 80) + `"` }
