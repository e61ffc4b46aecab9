package question

import (
	"cmp"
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
	var off string
	var clash *problem.Problem
	for _, key := range keys() {
		value := typed(key.Name)
		if value == "" {
			continue
		}
		on, isSwitch := key.Switched(value)
		switch kind := Kind(key.Name); {
		case isSwitch && !on && kind.condition() != nil:
			off = key.Name
		case isSwitch && !on:
		case kind.condition() == nil && isSwitch:
			q.set(key.Name, "true")
		case kind.condition() == nil:
			q.set(key.Name, value)
		case q.Condition.Kind != "":
			clash = cmp.Or(clash, problem.Of(key.Name, "the watch has two conditions, %s and %s; keep one, and make a second watch for the other", q.Condition.Kind, kind))
		case isSwitch:
			q.Condition.Kind = kind
		default:
			q.Condition.Kind, q.Condition.Text = kind, value
		}
	}
	q.URL = strings.TrimSpace(q.URL)
	if off != "" && q.Condition.Kind == "" {
		clash = problem.Of(off, "%s: false is no condition; write true, or use another, such as {lacks}", off)
	}
	if mistake := cmp.Or(q.checkSource(), clash); mistake != nil {
		return q, mistake
	}
	if mistake := cmp.Or(q.checkOptions(), q.checkKinds(), p.checkValues(&q)); mistake != nil {
		return q, mistake
	}
	if c := q.condition(); c != nil && c.parse != nil {
		mistake := c.parse(&q.Condition)
		return q, mistake
	}
	return q, nil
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
func (q *Question) checkOptions() *problem.Problem {
	used := q.kinds()
	for _, key := range keys() {
		takesIt := func(kind *About) bool { return kind.Has(key.Name) }
		if q.Value(key.Name) == "" || slices.ContainsFunc(used, takesIt) {
			continue
		}
		owners := oneOf(slices.DeleteFunc(slices.Clone(kinds()), func(kind *About) bool { return !takesIt(kind) }), "")
		if key.Takes == Lines {
			return problem.Of(key.Name, "%s go with %s; leave them out", key.Name, owners)
		}
		return problem.Of(key.Name, "%s goes with %s; leave it out", key.Name, owners)
	}
	return nil
}

// checkKinds refuses kinds that do not go together.
func (q *Question) checkKinds() *problem.Problem {
	s, narrowed, c := q.Source(), q.narrowings(), q.condition()
	var picker *Narrowing
	for _, n := range narrowed {
		if n.picks != "" && picker != nil {
			return problem.Of(n.Name, "the watch has both %s and %s; keep {%s} for %s or {%s} for %s", picker.Name, n.Name, picker.Name, picker.picks, n.Name, n.picks)
		} else if n.picks != "" {
			picker = n
		}
	}
	switch used := q.kinds(); {
	case s.subject == subject{} && len(used) > 1:
		return problem.Of(used[1].Name, "%s gives no text to read; leave {%s} out", s.Name, used[1].Name)
	case c == nil && s.alone == nil:
		return problem.Of(s.Name, "a %s needs a condition; add one of %s", s.Name, oneOf(kinds()[len(sources)+len(narrowings):], "{}"))
	case c == nil && len(narrowed) > 0:
		return problem.Of(narrowed[0].Name, "%s does nothing while only the exit code is judged; add a condition, such as {contains} or {changes}", narrowed[0].Name)
	}
	for _, kind := range q.kinds() {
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

func (p *Parser) checkValues(q *Question) *problem.Problem {
	for _, key := range keys() {
		value := q.Value(key.Name)
		if key.Name == string(q.Condition.Kind) {
			value = q.Condition.Text
		}
		if value == "" || key.check == nil {
			continue
		}
		mistake, done := p.checked[[2]string{key.Name, value}]
		if !done {
			if mistake = key.check(value); p.checked == nil {
				p.checked = map[[2]string]*problem.Problem{}
			}
			p.checked[[2]string{key.Name, value}] = mistake
		}
		if mistake != nil {
			return mistake.WithKey(key.Name)
		}
	}
	return nil
}

// oneOf lists the kinds as "a, b or c", each within the two brackets, if any.
func oneOf(kinds []*About, brackets string) string {
	names := make([]string, len(kinds))
	for i, kind := range kinds {
		names[i] = brackets[:len(brackets)/2] + kind.Name + brackets[len(brackets)/2:]
	}
	last := len(names) - 1
	if last == 0 {
		return names[0]
	}
	return strings.Join(names[:last], ", ") + " or " + names[last]
}
