package question

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"apollobar/internal/document"
	"apollobar/internal/document/number"
	"apollobar/internal/document/prose"
	"apollobar/internal/plain"
	"apollobar/internal/problem"
)

// itemTest says whether an item meets a condition, and gives the price or date by which it does.
type itemTest func(document.Item) (note string, ok bool, err error)

// itemClauses are the conditions that are asked of each item, and so not of the whole part.
func (q Question) itemClauses() []clause {
	if !q.Is(Items) {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(q.clauses), func(c clause) bool { return c.ofItem == nil })
}

// partClauses are the others.
func (q Question) partClauses() []clause {
	if !q.Is(Items) {
		return q.clauses
	}
	return slices.DeleteFunc(slices.Clone(q.clauses), func(c clause) bool { return c.ofItem != nil })
}

// sifted is a list as its conditions see it.
type sifted struct {
	meeting, doubtful []document.Item
	// cause is why the first of the doubtful could not be judged.
	cause error
}

// sift holds each item to all the conditions. One that meets them gets its price or date in its title, and a slot is known by its date and time.
func (p *input) sift(items []document.Item, clauses []clause) (s sifted) {
	tests := make([]itemTest, len(clauses))
	for i, c := range clauses {
		tests[i] = c.ofItem(p, c)
	}
	for _, it := range items {
		it = it.InItsCard()
		label, meets := itemLabel(it), true
		var cause error
		for i, test := range tests {
			note, ok, err := test(it)
			if cause = cmp.Or(cause, err); !ok && err == nil {
				meets = false
				break
			}
			if !strings.Contains(label, note) {
				label += " (" + note + ")"
			}
			if clauses[i].Name == "earlier_than" {
				when := note + timeOfDay().FindString(it.Text())
				it.ID, it.Mark, it.Aliases, it.Own = it.ID+when, it.Mark+note, nil, ""
			}
		}
		switch {
		case meets && cause != nil:
			s.doubtful, s.cause = append(s.doubtful, it), cmp.Or(s.cause, cause)
		case meets:
			it.Label = label
			s.meeting = append(s.meeting, it)
		}
	}
	return s
}

var timeOfDay = plain.Pattern(`\b\d\d?[:h]\d\d`)

// unjudged names the items that could not be judged, or is empty.
func (s sifted) unjudged() string {
	if s.doubtful == nil {
		return ""
	}
	names := make([]string, min(len(s.doubtful), 3))
	for i := range names {
		names[i] = quote(itemLabel(s.doubtful[i]))
	}
	if more := len(s.doubtful) - len(names); more > 0 {
		names = append(names, fmt.Sprintf("%d more", more))
	}
	return fmt.Sprintf("%s could not be judged (%s)", strings.Join(names, ", "), problem.From(s.cause).Cause)
}

func phraseInItem(wanted bool) func(*input, clause) itemTest {
	return func(_ *input, c clause) itemTest {
		phrase, err := newPhrase(c.text)
		return func(it document.Item) (string, bool, error) {
			if err != nil {
				return "", false, err
			}
			_, _, found := phrase.Find(it.Text())
			return "", found == wanted, nil
		}
	}
}

func patternInItem(_ *input, c clause) itemTest {
	pattern, err := patternOf(c.text)
	return func(it document.Item) (string, bool, error) {
		return "", err == nil && pattern.MatchString(prose.Seamless(it.Text())), err
	}
}

// priceOfItem takes the figure with a currency, and so not the rooms or square metres. A number that stands alone needs none.
func priceOfItem(p *input, c clause) itemTest {
	return func(it document.Item) (string, bool, error) {
		text := it.Priced()
		figures := slices.DeleteFunc(pricesIn(text, p.question.Get("decimal")), func(f number.Figure) bool {
			return len(f.Readings) == 0 || f.Currency == "" && f.Text != strings.TrimSpace(text) || f.Role == number.Extra || threshold(c).isPlaceholder(f.Value())
		})
		if len(figures) == 0 {
			return "", false, problem.New(causeNoNumber, "it has no price")
		}
		meets := threshold(c).passedBy(figures[0].Value())
		if slices.ContainsFunc(figures, func(f number.Figure) bool { return threshold(c).passedBy(f.Value()) != meets }) {
			return "", false, problem.New(causeAmbiguous, "it has more than one price")
		}
		return figures[0].Text, meets && !soldOut().MatchString(it.Text()), nil
	}
}

// soldOut is an item's badge, where it stands by itself or ends a line.
var soldOut = plain.Pattern(`(?im)(?:^|\PL)(?:sold out|out of stock|ausverkauft|épuisé|agotado|esaurito|esgotado|uitverkocht)\PL*$`)

// pricesIn takes a rent, which leads its item, before any charge or deposit. An instalment is far less than its price.
func pricesIn(text, decimal string) []number.Figure {
	const fewestInstalments = 5
	figures, _ := number.All(text, decimal) // too many numbers are no price either
	all := slices.DeleteFunc(slices.Clone(figures), func(f number.Figure) bool { return f.Currency == "" || len(f.Readings) == 0 || f.Role == number.Extra })
	if len(all) > 1 && all[0].Role == number.Instalment && !slices.ContainsFunc(all[1:], func(f number.Figure) bool {
		return f.Role == number.Instalment || f.Value() > fewestInstalments*all[0].Value()
	}) {
		return all[:1]
	}
	return number.Choose(figures)
}
