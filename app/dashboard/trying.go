package dashboard

import (
	"cmp"
	"context"
	"net/url"
	"strings"
	"time"

	"apollobar/dispatcher"
	"apollobar/internal/check"
	"apollobar/internal/files/watch"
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
	Evidence *news
}

// tryOnce also keeps what was seen as the baseline, so that a change between Try and Save is not missed.
func (s *site) tryOnce(ctx context.Context, sub *submission) (*check.Result, error) {
	draft := sub.draft
	draft.ID = cmp.Or(draft.ID, freeID("trial", s.dispatcher.Snapshot().Watches))
	reply, err := s.dispatcher.Do(ctx, dispatcher.Request{Action: dispatcher.Try, ID: sub.replaces, Draft: &draft, Guess: true})
	if err != nil {
		return nil, err
	}
	result := reply.Check
	if result.Found != nil && reply.Draft != nil {
		result.Found.Keys(sub.draft.Set)
	}
	if c, _ := conditionOf(&sub.draft); result.NewBaseline && (c.Model || result.Failure == nil && !result.Met) {
		s.trials.keep(trialKey(sub.draft), result.Memory)
	}
	if f := result.Failure; f != nil {
		if mistake := ofAddress(f.Problem, sub.posted); mistake.Class == problem.Invalid {
			return nil, mistake
		}
	}
	return result, nil
}

func watchOf(d watch.Draft) watch.Watch {
	d.ID = "any"
	w, _ := d.Watch(time.Local) // a bad draft is refused before this matters
	return w
}

func trialKey(d watch.Draft) string { return watchOf(d).Fingerprint() + d.Render }

func (s *site) try(ctx context.Context, sub submission) outcome {
	result, err := s.tryOnce(ctx, &sub)
	if err != nil {
		return rejected(err)
	}
	if f := result.Failure; f != nil {
		return s.fragment("trial", trial{Trouble: troubleOf(terms, f.Text, f.Problem), NeedsModel: f.Cause == "model"})
	}
	c, _ := conditionOf(&sub.draft)
	t := trial{
		Met: result.Met, Baseline: result.NewBaseline && !c.Model, Seen: shown(result.Seen),
		Why:   sentence(strings.Replace(result.Why, "sets the baseline", "is what later ones are compared with", 1)),
		Saved: s.afterSave(sub, result.Met), Variants: shown(present.Variants(result.Found)),
	}
	if result.Met && result.Evidence != "" {
		t.Evidence = evidence(result.Evidence, c.Diff)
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

// afterSave says what would come of saving a watch that is, or is not, met now.
func (s *site) afterSave(sub submission, met bool) string {
	w := watchOf(sub.draft)
	was, err := s.dispatcher.Detail(sub.replaces)
	same := err == nil && watchOf(was.Draft).Fingerprint() == w.Fingerprint()
	switch now := time.Now(); {
	case same && was.Status == dispatcher.Retired:
		return "Its question is the same, so saved as it is, it stays retired. Revive watches it again."
	case w.After.After(now):
		return "Saved as it is, nothing is checked or told before " + present.Clock(w.After, now) + "."
	case met && same && was.News != nil && !w.Condition.Kind.HasBaseline():
		return "If you were told of this already, the next message comes once it has been untrue and is true again."
	case met:
		return "Saved as it is, this would tell you at once."
	}
	return ""
}

func (s *site) save(ctx context.Context, sub submission) outcome {
	pageName, err := s.readName(ctx, &sub)
	if err != nil {
		return rejected(err)
	}
	s.saving.Lock()
	defer s.saving.Unlock()
	watches := s.dispatcher.Snapshot().Watches
	if twin := s.twinOf(sub, watches); twin != nil {
		o := s.fragment("twin", struct{ Text, Href string }{shown(twin.Title), s.href(watchPath(twin.ID))})
		o.Failed, o.Text = true, "Already watched:"
		return o
	}
	fillInNames(&sub, pageName, watches)
	req := dispatcher.Request{Action: dispatcher.Update, ID: sub.replaces, Draft: &sub.draft}
	if sub.replaces == "" {
		req.Action = dispatcher.Add
	}
	if memory, ok := s.trials.find(trialKey(sub.draft)); ok && !watchOf(sub.draft).After.After(time.Now()) {
		req.Memory = &memory
	}
	if _, err := s.dispatcher.Do(ctx, req); err != nil {
		return rejected(err)
	}
	return outcome{Next: s.href(watchPath(sub.draft.ID))}
}

// readName returns the name of a new watch's page, and reads that briefly if the form has not.
// A shop's page gets a Try, since later checks never guess where its price is.
func (s *site) readName(ctx context.Context, sub *submission) (string, error) {
	if sub.replaces != "" {
		return "", nil
	}
	ctx, cancel := context.WithTimeout(ctx, nameWait)
	defer cancel()
	pageName, known := s.names.find(sub.draft.URL)
	if !known {
		p, err := readPage(ctx, s, sub.draft, proposalFor)
		// Any other trouble is for the watch's own checks to report.
		if pageName = p.Name; err != nil && ofAddress(err, sub.posted).Class == problem.Invalid {
			return "", ofAddress(err, sub.posted)
		}
	}
	_, tried := s.trials.find(trialKey(sub.draft))
	if c, _ := conditionOf(&sub.draft); c.Product && !tried {
		_, _ = s.tryOnce(ctx, sub) // which puts what it finds in the draft
	}
	return pageName, nil
}

// askedBy leaves out the # part of the address, which only a page's scripts can read.
func askedBy(d watch.Draft) watch.Watch {
	if !question.IsOn(d.Render) {
		d.URL, _, _ = strings.Cut(d.URL, "#")
	}
	return watchOf(d)
}

// twinOf returns another watch that is asking the same question, unless an edit leaves that as it was.
func (s *site) twinOf(sub submission, watches []dispatcher.Watch) *dispatcher.Watch {
	asked := askedBy(sub.draft)
	if asked.Source() == nil || askedBy(sub.base).Fingerprint() == asked.Fingerprint() {
		return nil
	}
	words := asked.Describe()
	for i, w := range watches {
		if w.Question != words || w.Status == dispatcher.Retired {
			continue
		}
		if other, err := s.dispatcher.Detail(w.ID); err == nil && askedBy(other.Draft).Fingerprint() == asked.Fingerprint() {
			return &watches[i]
		}
	}
	return nil
}
