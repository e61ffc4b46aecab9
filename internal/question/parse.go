package question

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"apollobar/internal/files/setting"
	"apollobar/internal/problem"
)

// Parser turns typed values into questions. The zero value is ready.
type Parser struct {
	checked map[[2]string]*problem.Problem
}

// Parse makes a question of what was typed. Keys that are no part of one are passed over.
func (p *Parser) Parse(typed setting.Values) (Question, *problem.Problem) {
	var q Question
	given := make([]*setting.Key, 0, 8)
	var off, bad *problem.Problem
	for _, v := range typed {
		key, c := FindKey(v.Key), FindCondition(v.Key)
		if key == nil {
			continue
		}
		on, isSwitch := key.Switched(v.Text)
		if v.Key == "url" {
			v.Text = strings.TrimSpace(v.Text)
		}
		switch {
		case isSwitch && !on && c != nil:
			off = problem.Of(v.Key, "%s: false is no condition; write true, or use another, such as {lacks}", v.Key)
			continue
		case isSwitch && !on:
			continue
		case c != nil && isSwitch:
			q.clauses = append(q.clauses, clause{Condition: c})
		case c != nil:
			q.clauses = append(q.clauses, clause{Condition: c, text: v.Text})
		case isSwitch:
			q.Values = append(q.Values, setting.Value{Key: v.Key, Text: "true"})
		default:
			q.Values = append(q.Values, v)
		}
		if given = append(given, key); !isSwitch {
			bad = cmp.Or(bad, p.check(key, v.Text))
		}
	}
	if q.clauses != nil {
		off = nil
	}
	if mistake := cmp.Or(q.checkSource(), off); mistake != nil {
		return q, mistake
	}
	used := q.kinds()
	mistake := cmp.Or(checkOptions(given, used), checkPickers(given), q.checkConditions(), q.checkKinds(used), bad)
	for i, c := range q.clauses {
		if mistake == nil && c.parse != nil {
			mistake = c.parse(&q.clauses[i], q)
		}
	}
	return q, cmp.Or(mistake, q.checkRange())
}

func (p *Parser) check(key *setting.Key, value string) *problem.Problem {
	if key.Check == nil {
		return nil
	}
	if p.checked == nil {
		p.checked = map[[2]string]*problem.Problem{}
	}
	mistake, done := p.checked[[2]string{key.Name, value}]
	if !done {
		mistake = key.Check(value)
		p.checked[[2]string{key.Name, value}] = mistake
	}
	return mistake
}

func (q Question) checkSource() *problem.Problem {
	first := q.Source()
	if first == nil {
		return problem.Of("url", "the watch has nothing to check; give it a {url} to read or a command to {run}")
	}
	for _, s := range sources {
		if s != first && q.Get(s.Name) != "" {
			return problem.Of(s.Name, "the watch has both %s and %s; keep one, and use {link} for an address that the message should open", first.Name, s.Name)
		}
	}
	return nil
}

// checkOptions refuses an option that none of the question's kinds takes.
func checkOptions(given []*setting.Key, used []*Kind) *problem.Problem {
	for _, key := range given {
		if slices.ContainsFunc(used, func(kind *Kind) bool { return kind.Has(key.Name) }) {
			continue
		}
		owners := oneOf(slices.DeleteFunc(slices.Clone(Kinds()), func(kind *Kind) bool { return !kind.Has(key.Name) }), "%s")
		if key.IsList() {
			return problem.Of(key.Name, "%s go with %s; leave them out", key.Name, owners)
		}
		return problem.Of(key.Name, "%s goes with %s; leave it out", key.Name, owners)
	}
	return nil
}

func checkPickers(given []*setting.Key) *problem.Problem {
	if pickers := slices.DeleteFunc(slices.Clone(given), func(key *setting.Key) bool { return !Picks(key.Name) }); len(pickers) > 1 {
		slices.SortFunc(pickers, func(a, b *setting.Key) int { return slices.Index(Keys(), a) - slices.Index(Keys(), b) })
		a, b := pickers[0].Name, pickers[1].Name
		return problem.Of(b, "the watch has both %s and %s; keep {%[1]s} for %[3]s or {%[2]s} for %[4]s", a, b, picksFrom(a), picksFrom(b))
	}
	return nil
}

// checkConditions refuses conditions that cannot be asked together.
func (q Question) checkConditions() *problem.Problem {
	for i, c := range q.clauses {
		for _, earlier := range q.clauses[:i] {
			switch {
			case !c.Reads() || !earlier.Reads():
				return problem.Of(c.Name, "the watch has both %s and %s, but exists stands alone; leave {exists} out, or keep only that", earlier.Name, c.Name)
			case c.Is(Compares) && earlier.Is(Compares):
				return problem.Of(c.Name, "the watch has both %s and %s, and only one condition can compare checks; keep one of the two", earlier.Name, c.Name)
			}
		}
	}
	return nil
}

// checkKinds refuses kinds that do not go together.
func (q Question) checkKinds(used []*Kind) *problem.Problem {
	s, narrowed := q.Source(), q.narrowings()
	switch {
	case s.subject == subject{} && len(used) > 1:
		return problem.Of(used[1].Name, "%s gives no text to read; leave {%s} out", s.Name, used[1].Name)
	case q.clauses == nil && s.alone == nil:
		return problem.Of(s.Name, "a %s needs a condition; add one of %s", s.Name, oneOf(Kinds()[len(sources)+len(narrowings):], "{%s}"))
	case q.clauses == nil && len(narrowed) > 0:
		return problem.Of(narrowed[0].Name, "%s does nothing while only the exit code is judged; add a condition, such as {contains} or {changes}", narrowed[0].Name)
	}
	for _, kind := range used {
		if kind.fits != nil {
			if mistake := kind.fits(q); mistake != nil {
				return mistake
			}
		}
	}
	if !q.Reads() && len(narrowed) > 0 {
		return problem.Of(narrowed[0].Name, "%s does not read the page; leave {%s} out, or use {contains} or {changes}", q.clauses[0].Name, narrowed[0].Name)
	}
	return nil
}

// oneOf lists the kinds as "a, b or c", each name in a format.
func oneOf(kinds []*Kind, format string) string {
	names := make([]string, len(kinds))
	for i, kind := range kinds {
		names[i] = fmt.Sprintf(format, kind.Name)
	}
	last := len(names) - 1
	if last == 0 {
		return names[0]
	}
	return strings.Join(names[:last], ", ") + " or " + names[last]
}
