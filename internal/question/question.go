package question

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"apollobar/internal/files/setting"
	"apollobar/internal/plain"
)

// Question is a source, any narrowings, and the conditions that must all hold.
type Question struct {
	// Values are those of all but the conditions. A switch that is on is "true".
	setting.Values
	clauses []clause
}

// clause is a condition with its value.
type clause struct {
	*Condition
	// text is the value, unless that is a switch or became number.
	text   string
	number float64
	// percent says that number was typed as a percentage.
	percent bool
}

// URL is as typed, with any references to secrets.
func (q Question) URL() string { return q.Get("url") }

// Rendered reports whether the page is read through a browser.
func (q Question) Rendered() bool { return q.Get("render") != "" }

// Source is nil for a question that has none.
func (q Question) Source() *Source {
	for _, s := range sources {
		if q.Get(s.Name) != "" {
			return s
		}
	}
	return nil
}

func (q Question) narrowings() []*Narrowing {
	return slices.DeleteFunc(slices.Clone(narrowings), func(n *Narrowing) bool { return q.Get(n.Name) == "" })
}

// Conditions names those of q, as they were typed. There are none where the source gives its own verdict.
func (q Question) Conditions() []string {
	names := make([]string, len(q.clauses))
	for i, c := range q.clauses {
		names[i] = c.Name
	}
	return names
}

// Is reports whether any of q's conditions has any of the traits.
func (q Question) Is(traits Traits) bool {
	return slices.ContainsFunc(q.clauses, func(c clause) bool { return c.Is(traits) })
}

// Reads reports whether q needs the whole of a document.
func (q Question) Reads() bool { return len(q.clauses) > 0 && q.clauses[0].Reads() }

// Remembers reports whether a check leaves a Baseline for the next.
func (q Question) Remembers() bool {
	s := q.Source()
	return q.Is(Compares) || s != nil && s.remembers
}

// Fingerprint identifies what q asks. It is kept in the state file, where a
// different one arms the watch again, so no release may change it.
func (q Question) Fingerprint() string {
	var asked []string
	for _, c := range slices.SortedFunc(slices.Values(q.clauses), func(a, b clause) int { return cmp.Compare(a.Name, b.Name) }) {
		if c.Takes == setting.SwitchOrText && setting.IsOn(c.text) {
			c.text = "" // a phrase such as "Yes" was stored under the fingerprint of true
		}
		asked = append(asked, c.Name, c.text, strconv.FormatFloat(c.number, 'g', -1, 64))
	}
	if asked == nil {
		asked = []string{"", "", "0"}
	}
	// The first keys are known by their places, and all later ones by their names.
	placed := []string{"run", "url", "select", "jq", "ignore", "decimal"}
	parts := make([]string, len(placed))
	for i, key := range placed {
		parts[i] = q.Get(key)
	}
	parts = slices.Insert(parts, len(placed)-1, asked...)
	for _, v := range slices.SortedFunc(slices.Values(q.Values), func(a, b setting.Value) int { return cmp.Compare(a.Key, b.Key) }) {
		if !slices.Contains(placed, v.Key) && !FindKey(v.Key).Incidental {
			parts = append(parts, v.Key, v.Text)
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

// Number identifies the number that q reads, whatever it waits for that to do. It is empty if q reads none.
func (q Question) Number() string {
	if !q.Is(Numeric) {
		return ""
	}
	return Question{Values: q.Values}.Fingerprint()
}

// Repeats reports whether q and other would give the same news. Only scripts and shops heed the # part of an address.
func (q Question) Repeats(other Question) bool {
	page := func(q Question) string {
		if address, _, _ := strings.Cut(q.URL(), "#"); !q.Rendered() && !q.Is(Product) {
			return address
		}
		return q.URL()
	}
	if page(q) != page(other) || q.Get("run") != other.Get("run") || q.Get("dir") != other.Get("dir") {
		return false
	}
	other.Set("url", q.URL())
	return q.Fingerprint() == other.Fingerprint()
}

// Exact is all that q says, and not only what would arm a watch again.
func (q Question) Exact() string {
	text := fmt.Appendf(nil, "%q", q.Values)
	for _, c := range q.clauses {
		text = fmt.Appendf(text, "%s %q %v %v", c.Name, c.text, c.number, c.percent)
	}
	return string(text)
}

// Describe puts what is awaited in plain words, on one line.
func (q Question) Describe() string {
	s := q.Source()
	switch {
	case s == nil, q.clauses == nil && s.alone == nil:
		return "nothing"
	case q.clauses == nil:
		return s.alone(q)
	}
	about := s.subject
	for _, n := range q.narrowings() {
		if n.subject != nil {
			about = n.subject(q.Get(n.Name))
		}
	}
	if name := q.Get(variantKey.Name); name != "" {
		about = subject{aVariant + cite(name), "the price of " + cite(name)}
	}
	var words []string
	for _, c := range q.partClauses() {
		words = append(words, c.describe(c, about))
	}
	for _, c := range q.itemClauses() {
		words = append(words, c.describe(c, subject{"the item", "its price"}))
	}
	return strings.Join(words, ", and ")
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
func (q Question) kinds() []*Kind {
	used := make([]*Kind, 0, 4)
	if s := q.Source(); s != nil {
		used = append(used, &s.Kind)
	}
	for _, n := range q.narrowings() {
		used = append(used, &n.Kind)
	}
	for _, c := range q.clauses {
		used = append(used, &c.Kind)
	}
	return used
}

// textOf is the value of one of q's conditions.
func (q Question) textOf(condition string) string {
	if i := slices.Index(q.Conditions(), condition); i >= 0 {
		return q.clauses[i].text
	}
	return ""
}

// cite quotes what the person typed, for a description.
func cite(typed string) string { return `"` + plain.Line(typed, 80) + `"` }
