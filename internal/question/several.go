package question

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"apollobar/internal/document"
	"apollobar/internal/problem"
	"apollobar/internal/secret"
)

// input is what one condition judges.
type input struct {
	*document.Part
	clause   clause
	question Question
	options  Options
	sheets   *sheets
	// old is the baseline that the last check left, if any, and raw is what the document was read from.
	old Baseline
	raw document.Raw
	// was is what the last clean check was looking at, and accepted is a doubt that was put to rest.
	was      Likeness
	accepted uint32
	// secrets are in the document as they came. They are hidden as the result leaves the check.
	secrets *secret.Values
}

// asPage reads a command's output as a page if it is a whole HTML document.
func (p *input) asPage(ctx context.Context) error {
	if p.Format != document.HTML {
		return nil
	}
	return p.AsMarkup(ctx)
}

// judged is what one condition made of the part.
type judged struct {
	Result
	// wasSlow says that the result came later, with a baseline that saves work whatever the verdict.
	compares, wasSlow bool
	err               error
}

// judgeAll has each condition judge its own copy of the part.
func (p input) judgeAll(judge func(*input) (Result, error)) (Result, error) {
	clauses := p.question.partClauses()
	all := make([]judged, len(clauses))
	for i, c := range clauses {
		own := p
		own.Part, own.clause = new(*p.Part), c
		all[i].compares = c.Is(Compares)
		if all[i].Result, all[i].err = judge(&own); c.Is(MetByAnyPage) && own.ReadsAsError() {
			all[i].Result = all[i].unsure("the part that is read now has only words of an error")
		}
	}
	return together(all, p.old, p.options.Trial)
}

// together is met if all are. One plain "no" settles it, since a sold-out page may well have no price.
// What is slow, such as the model, is asked last, and only while the others hold.
func together(all []judged, old Baseline, trial bool) (Result, error) {
	isNo := func(j judged) bool { return j.err == nil && !j.Met && j.later == nil }
	no := slices.ContainsFunc(all, isNo)
	for _, j := range all {
		// Having nothing new to compare is no answer to the rest, whose errors would then never show.
		if j.err != nil && !slices.ContainsFunc(all, func(j judged) bool { return isNo(j) && !j.compares }) {
			if j.wasSlow {
				return Result{}.with(j.Baseline), j.err
			}
			return Result{}, j.err
		}
	}
	if i := slices.IndexFunc(all, func(j judged) bool { return j.later != nil }); i >= 0 && !no {
		slow := all[i].later
		var noted Likeness
		for i := range all {
			all[i].Result, noted = all[i].tidy(), cmp.Or(noted, all[i].Likeness)
		}
		return Result{Name: all[i].Name, Memory: Memory{Likeness: noted}, later: func(ctx context.Context) (Result, error) {
			all[i].Result, all[i].err = slow(ctx)
			all[i].wasSlow = true
			return together(all, old, trial)
		}}, nil
	}

	r := Result{Met: !no}.with(old)
	var seen, why, evidence, whole []string
	for _, j := range all {
		if j.err != nil {
			why = append(why, problem.From(j.err).Cause)
			continue
		}
		if r.Met || isNo(j) {
			why = append(why, j.Why)
		}
		if j.Name != "" && j.Name == r.Name {
			j.Seen = strings.TrimPrefix(j.Seen, j.Name+": ")
		}
		seen, evidence, whole = append(seen, j.Seen), append(evidence, j.Evidence), append(whole, j.Whole)
		r.Name, r.Link, r.Value, r.Found = cmp.Or(r.Name, j.Name), cmp.Or(r.Link, j.Link), cmp.Or(r.Value, j.Value), cmp.Or(r.Found, j.Found)
		r.Likeness, r.doubt = cmp.Or(r.Likeness, j.Likeness), cmp.Or(r.doubt, j.doubt)
		r.PassedOver, r.fleeting = cmp.Or(r.PassedOver, j.PassedOver), r.fleeting || j.fleeting
		// What was found is used up only by telling of it.
		if untold := j.Met && !j.wasSlow && (no || trial); j.compares && j.later == nil && !untold {
			r.Baseline = j.Baseline
		}
	}
	r.Seen, r.Why, r.Evidence, r.Whole = joined(seen, " · "), joined(why, ", and "), joined(evidence, "\n"), joined(whole, "\n")
	return r, nil
}

// joined leaves out the texts that are empty, or that an earlier one has.
func joined(texts []string, between string) (all string) {
	withoutColons := strings.NewReplacer(":", "").Replace
	for _, text := range texts {
		if first, rest, _ := strings.Cut(text, "\n"); all != "" && strings.HasSuffix(withoutColons(all), withoutColons(first)) {
			text = rest // two conditions name the same product and price
		}
		if all == "" {
			all = text
		} else if !strings.Contains(all, text) {
			all += between + text
		}
	}
	return all
}
