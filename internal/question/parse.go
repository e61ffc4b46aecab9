package question

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"apollobar/internal/problem"
)

// Parser turns typed values into questions. The zero value is ready.
type Parser struct {
	checked map[[2]string]*problem.Problem
}

// Parse makes a question of what was typed for each key, which is empty where nothing was.
func (p *Parser) Parse(typed func(key string) string, headers http.Header) (Question, *problem.Problem) {
	q := Question{Headers: headers}
	given := make([]*Key, 0, 8)
	var off, clash, bad *problem.Problem
	for _, key := range Keys() {
		value := typed(key.Name)
		if value == "" && (key.Takes != Lines || headers == nil) {
			continue
		}
		on, isSwitch := key.Switched(value)
		isCondition := Kind(key.Name).condition() != nil
		if key.Name == "url" {
			value = strings.TrimSpace(value)
		}
		switch {
		case isSwitch && !on && isCondition:
			off = problem.Of(key.Name, "%s: false is no condition; write true, or use another, such as {lacks}", key.Name)
			continue
		case isSwitch && !on:
			continue
		case key.Takes == Lines:
		case !isCondition && isSwitch:
			q.set(key.Name, "true")
		case !isCondition:
			q.set(key.Name, value)
		case q.Condition.Kind != "":
			clash = cmp.Or(clash, problem.Of(key.Name, "the watch has two conditions, %s and %s; keep one, and make a second watch for the other", q.Condition.Kind, key.Name))
		case isSwitch:
			q.Condition.Kind = Kind(key.Name)
		default:
			q.Condition.Kind, q.Condition.Text = Kind(key.Name), value
		}
		if given = append(given, key); !isSwitch {
			bad = cmp.Or(bad, p.check(key, value))
		}
	}
	if q.Condition.Kind == "" {
		clash = off
	}
	if mistake := cmp.Or(q.checkSource(), clash); mistake != nil {
		return q, mistake
	}
	used := q.kinds()
	mistake := cmp.Or(checkOptions(given, used), q.checkKinds(used), bad)
	if c := q.condition(); mistake == nil && c != nil && c.parse != nil {
		mistake = c.parse(&q.Condition)
	}
	return q, mistake
}

func (p *Parser) check(key *Key, value string) *problem.Problem {
	if key.check == nil {
		return nil
	}
	if p.checked == nil {
		p.checked = map[[2]string]*problem.Problem{}
	}
	mistake, done := p.checked[[2]string{key.Name, value}]
	if !done {
		mistake = key.check(value)
		p.checked[[2]string{key.Name, value}] = mistake
	}
	return mistake
}

func (q *Question) checkSource() *problem.Problem {
	first := q.Source()
	if first == nil {
		return problem.Of("url", "the watch has nothing to check; give it a {url} to read or a command to {run}")
	}
	for _, s := range sources {
		if s != first && q.Value(s.Name) != "" {
			return problem.Of(s.Name, "the watch has both %s and %s; keep one, and use {link} for an address that the message should open", first.Name, s.Name)
		}
	}
	return nil
}

// checkOptions refuses an option that none of the question's kinds takes.
func checkOptions(given []*Key, used []*About) *problem.Problem {
	for _, key := range given {
		if slices.ContainsFunc(used, func(kind *About) bool { return kind.Has(key.Name) }) {
			continue
		}
		owners := oneOf(slices.DeleteFunc(slices.Clone(Kinds()), func(kind *About) bool { return !kind.Has(key.Name) }), "%s")
		if key.Takes == Lines {
			return problem.Of(key.Name, "%s go with %s; leave them out", key.Name, owners)
		}
		return problem.Of(key.Name, "%s goes with %s; leave it out", key.Name, owners)
	}
	return nil
}

// checkKinds refuses kinds that do not go together.
func (q *Question) checkKinds(used []*About) *problem.Problem {
	s, narrowed, c := q.Source(), q.narrowings(), q.condition()
	var picker *Narrowing
	for _, n := range narrowed {
		if n.picks != "" && picker != nil {
			return problem.Of(n.Name, "the watch has both %s and %s; keep {%s} for %s or {%s} for %s", picker.Name, n.Name, picker.Name, picker.picks, n.Name, n.picks)
		} else if n.picks != "" {
			picker = n
		}
	}
	switch {
	case s.subject == subject{} && len(used) > 1:
		return problem.Of(used[1].Name, "%s gives no text to read; leave {%s} out", s.Name, used[1].Name)
	case c == nil && s.alone == nil:
		return problem.Of(s.Name, "a %s needs a condition; add one of %s", s.Name, oneOf(Kinds()[len(sources)+len(narrowings):], "{%s}"))
	case c == nil && len(narrowed) > 0:
		return problem.Of(narrowed[0].Name, "%s does nothing while only the exit code is judged; add a condition, such as {contains} or {changes}", narrowed[0].Name)
	}
	for _, kind := range used {
		if kind.fits != nil {
			if mistake := kind.fits(*q); mistake != nil {
				return mistake
			}
		}
	}
	if c != nil && !c.Reads() && len(narrowed) > 0 {
		return problem.Of(narrowed[0].Name, "%s does not read the page; leave {%s} out, or use {contains} or {changes}", c.Name, narrowed[0].Name)
	}
	return nil
}

// oneOf lists the kinds as "a, b or c", each name in a format.
func oneOf(kinds []*About, format string) string {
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
