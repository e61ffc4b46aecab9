package dashboard

import (
	"cmp"
	"context"
	"net/url"

	"apollobar/internal/client"
	"apollobar/internal/problem"
	"apollobar/internal/question"
)

// trial is what a Try found.
type trial struct {
	Trouble       trouble
	NeedsModel    bool
	Met, Baseline bool
	Seen, Why     string
	// SignIn is where to post, if signing in may help.
	SignIn string
	// Found is the part of the page that was chosen, and Variants a product's sizes or colours.
	Found    string
	Variants []offer
	// Saved says what Save would lead to, where that needs saying.
	Saved    string
	Warnings []string
	Evidence *news
}

// candidateOf lends an id to a watch that has none yet.
func (s *site) candidateOf(sub *submission) (*client.Candidate, error) {
	draft := sub.draft
	draft.Set("id", cmp.Or(draft.ID(), freeID("trial", s.dispatcher.Snapshot().Watches)))
	w, err := client.NewCandidate(draft, sub.replaces)
	if err == nil && w.HasExpired() && draft.Get("until") != sub.base.Get("until") {
		err = problem.Of("until", "that has passed, so the watch would give up at once; type a later date, or none")
	}
	return w, err
}

// tryOnce puts what it finds in the draft, and keeps what it saw for Save.
func (s *site) tryOnce(ctx context.Context, sub *submission) (*client.Candidate, error) {
	w, err := s.candidateOf(sub)
	if err == nil {
		err = s.client.Try(ctx, w)
	}
	if err != nil {
		return nil, err
	}
	if found := w.Check.Found; found != nil {
		found.Keys(sub.draft.Set)
	}
	if w.Memory != nil {
		s.trials.keep(trialKey(w), w.Memory)
	}
	if f := w.Check.Failure; f != nil {
		if mistake := ofAddress(f.Problem, sub.posted); mistake.Class == problem.Invalid {
			return nil, mistake
		}
	}
	return w, nil
}

func trialKey(w *client.Candidate) string { return w.Watch.Fingerprint() + w.Watch.Get("render") }

func (s *site) try(ctx context.Context, sub submission) outcome {
	w, err := s.tryOnce(ctx, &sub)
	if err != nil {
		return sub.rejected(err)
	}
	result, t, set := w.Check, trial{}, url.Values{"warned": {s.digest(doubts(&sub, w)...)}}
	for _, warning := range s.client.Warnings(w) {
		t.Warnings = append(t.Warnings, sentence(warning))
	}
	if f := result.Failure; f != nil {
		t.Trouble, t.NeedsModel = troubleOf(terms, "", f.Problem), f.Class == "model"
		if t.SignIn = s.signInHref(f.Problem, w.Watch.URL()); t.SignIn != "" && isSignInPage(f.Problem) {
			t.Trouble.Cure = signInCure
		}
	} else {
		t.Met, t.Baseline, t.Seen, t.Why = result.Met, result.NewBaseline && !w.Watch.AsksModel(), shown(result.Seen), sentence(result.Why)
		t.Saved = sentence(w.Outlook(terms))
	}
	if result.Met && result.Evidence != "" {
		t.Evidence = evidence(result.Evidence, w.Watch.Is(question.Diff))
	}
	if found := result.Found; found != nil {
		t.Found, t.Variants = shown(found.Shows), variantOffers(found.Variants)
		found.Keys(set.Set)
	}
	o := s.fragment("trial", t)
	o.Set = set.Encode()
	return o
}
