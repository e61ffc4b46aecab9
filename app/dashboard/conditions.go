package dashboard

import (
	"cmp"
	"slices"
	"strings"

	"apollobar/internal/files/setting"
	"apollobar/internal/files/watch"
	"apollobar/internal/question"
)

// condition is one of the things that a person can wait for in the form.
type condition struct {
	*question.Condition
	// Value is its phrase or number in a watch.
	Value string
}

// conditions lists those that the form offers, the rare ones last.
func conditions() []condition {
	var usual, rare []condition
	for _, c := range question.Conditions() {
		switch {
		case c.Command || c.Offer == "":
		case c.Rare:
			rare = append(rare, condition{Condition: c})
		default:
			usual = append(usual, condition{Condition: c})
		}
	}
	return append(usual, rare...)
}

func findCondition(name string) (condition, bool) {
	all := conditions()
	i := slices.IndexFunc(all, func(c condition) bool { return c.Name == name })
	return all[max(i, 0)], i >= 0
}

// Placeholder is what the field of its value shows while it is empty.
func (c condition) Placeholder() string { return cmp.Or(c.Blank, c.Example) }

// IsOptional reports whether it is whole without a value.
func (c condition) IsOptional() bool { return c.Takes != setting.Text }

// ReadsItems reports whether the part to read is the items of a list.
func (c condition) ReadsItems() bool { return c.Is(question.Items) }

// ofItems words the conditions that can be asked of each item of a list.
var ofItems = map[string]string{
	"contains": "mention…", "lacks": "do not mention…", "matches": "match a pattern…",
	"below": "cost less than…", "above": "cost more than…", "earlier_than": "have a date before…",
}

// OfItems follows "Only those that", or is empty.
func (c condition) OfItems() string { return ofItems[c.Name] }

// Uses names the fields that it has a use for, with spaces between.
func (c condition) Uses() string {
	var names []string
	for _, key := range fieldKeys() {
		if c.uses(key.Name) {
			names = append(names, key.Name)
		}
	}
	return strings.Join(names, " ")
}

// uses is false for another condition's option, and for a narrowing that does not go with c.
func (c condition) uses(key string) bool {
	if slices.ContainsFunc(question.Conditions(), func(other *question.Condition) bool { return other.Has(key) }) {
		return c.Has(key)
	}
	return !slices.ContainsFunc(question.Narrowings(), func(n *question.Narrowing) bool { return n.Has(key) && !c.Reads() })
}

// conditionsOf finds the conditions of d, valid or not. Where it has none, that is the first on offer.
func conditionsOf(d *watch.Draft) (found []condition) {
	for _, v := range d.Values {
		if c, ok := findCondition(v.Key); ok {
			if on, isSwitch := c.Switched(v.Text); on {
				found = append(found, c)
			} else if !isSwitch {
				found = append(found, condition{c.Condition, v.Text})
			}
		}
	}
	if found == nil {
		return conditions()[:1]
	}
	return found
}

// fieldKeys are the keys of a question that have a field of their own in the form.
func fieldKeys() []*setting.Key {
	return slices.DeleteFunc(slices.Clone(question.Keys()), func(key *setting.Key) bool {
		_, isCondition := findCondition(key.Name)
		return key.Label == "" || isCondition || !question.IsSafe(key.Name)
	})
}

// isBeyondForm reports whether a key is of a kind that the form must not write, or cannot show.
func isBeyondForm(key string) bool {
	return !question.IsSafe(key) ||
		slices.ContainsFunc(question.Sources(), func(s *question.Source) bool { return s.Label == "" && s.Has(key) }) ||
		slices.ContainsFunc(question.Conditions(), func(c *question.Condition) bool { return c.Offer == "" && c.Name == key })
}
