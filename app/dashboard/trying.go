package dashboard

import (
	"cmp"
	"context"
	"net/url"
	"time"

	"apollobar/internal/client"
	"apollobar/internal/present"
	"apollobar/internal/problem"
	"apollobar/internal/question"
)

// nameWait is how long a Save waits for a page that the form has not read, to learn its name.
const nameWait = 3 * time.Second

// trial is what a Try found.
type trial struct {
	Trouble       trouble
	NeedsModel    bool
	Met, Baseline bool
	Seen, Why     string
	// Found is the part of a shop's page that was chosen, and Variants its sizes or colours.
	Found, Variants string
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
	result, t := w.Check, trial{}
	for _, warning := range s.client.Warnings(w) {
		t.Warnings = append(t.Warnings, sentence(warning))
	}
	if f := result.Failure; f != nil {
		t.Trouble, t.NeedsModel = troubleOf(terms, "", f.Problem), f.Class == "model"
		return s.fragment("trial", t)
	}
	t.Met, t.Baseline, t.Seen, t.Why = result.Met, result.NewBaseline && !w.Watch.AsksModel(), shown(result.Seen), sentence(result.Why)
	t.Saved, t.Variants = sentence(w.Outlook(terms)), shown(present.Variants(result.Found))
	if result.Met && result.Evidence != "" {
		t.Evidence = evidence(result.Evidence, w.Watch.Is(question.Diff))
	}
	set := url.Values{}
	if result.Found != nil && result.Found.Select != "" {
		t.Found = shown(result.Found.Shows)
		result.Found.Keys(set.Set)
	}
	o := s.fragment("trial", t)
	o.Set = set.Encode()
	return o
}

func (s *site) save(ctx context.Context, sub submission) outcome {
	pageName, err := s.readName(ctx, &sub)
	if err != nil {
		return sub.rejected(err)
	}
	s.saving.Lock()
	defer s.saving.Unlock()
	fillInNames(&sub, pageName, s.dispatcher.Snapshot().Watches)
	w, err := s.candidateOf(&sub)
	if err == nil {
		w.Memory, _ = s.trials.find(trialKey(w))
		err = s.client.Save(ctx, w, true)
	}
	switch {
	case w.Twin != nil:
		o := s.fragment("twin", struct{ Text, Href string }{shown(w.Twin.Title), s.href(watchPath(w.Twin.ID))})
		o.Failed, o.Text = true, "Already watched:"
		return o
	case err != nil:
		return sub.rejected(err)
	}
	return outcome{Next: s.href(watchPath(sub.draft.ID()))}
}

// readName returns the name of a new watch's page, and reads that briefly if the form has not.
// A shop's page gets a Try, since later checks never guess where its price is.
func (s *site) readName(ctx context.Context, sub *submission) (string, error) {
	w, err := s.candidateOf(sub)
	if err != nil || sub.replaces != "" {
		return "", err
	}
	ctx, cancel := context.WithTimeout(ctx, nameWait)
	defer cancel()
	pageName, known := s.names.find(w.Watch.URL())
	if !known {
		p, err := readPage(ctx, s, sub.draft, proposalFor)
		// Any other trouble is for the watch's own checks to report.
		if pageName = p.Name; err != nil && ofAddress(err, sub.posted).Class == problem.Invalid {
			return "", ofAddress(err, sub.posted)
		}
	}
	if _, tried := s.trials.find(trialKey(w)); w.Watch.Is(question.Product) && !tried {
		_, _ = s.tryOnce(ctx, sub)
	}
	return pageName, nil
}
