package question

import (
	"cmp"

	"apollobar/internal/document"
	"apollobar/internal/problem"
)

// Unsure is the class of the failure for a yes that may be about something else. It may be
// the news, so it is told, and it may not be, so it retires nothing.
const Unsure = "unsure"

// unsure returns r, which is met, with the reason to doubt it.
func (r Result) unsure(why string) Result {
	r.doubt = cmp.Or(r.doubt, why)
	return r
}

// guardYes turns a doubted yes into a failure, unless the person has accepted that doubt. A
// doubted "not yet" stands, but is not remembered as what the watch is about.
func (q Question) guardYes(r Result, old Memory, landed string) (Result, error) {
	changed := q.doubtOf(old.Likeness, r.Likeness, landed)
	doubt := cmp.Or(changed, r.doubt)
	switch {
	case doubt == "":
	case hashOfDoubt(doubt) == old.Accepted:
		r.Accepted = old.Accepted
	case r.Met:
		return Result{Seen: r.Seen, Evidence: r.Evidence, Whole: r.Whole, Link: r.Link}, unsureFailure(doubt, "look at the page, and if it is the right one, choose Accept This Page or revive the watch")
	case changed != "":
		r.Likeness = old.Likeness
	}
	return r, nil
}

// hashOfDoubt leaves out figures, or a page named for a place in a queue would be a new doubt at each check.
func hashOfDoubt(doubt string) uint32 { return shortHash(withoutFigures(doubt)) }

func unsureFailure(doubt, cure string) *Failure {
	return &Failure{
		Problem: problem.Errorf(Unsure, "this may be the news, but %s; %s", doubt, cure),
		Doubt:   hashOfDoubt(doubt),
	}
}

// queueIsUnsure makes a waiting room more than an error, since a site puts one up when its sale opens.
func queueIsUnsure(err error) error {
	if isOfClass(err, document.Queue) {
		return unsureFailure("the site now keeps its visitors in a queue, as it would for a sale", "open the page and join it")
	}
	return err
}
