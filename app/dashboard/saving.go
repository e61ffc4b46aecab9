package dashboard

import (
	"context"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"apollobar/internal/client"
	"apollobar/internal/files/setting"
	"apollobar/internal/files/watch"
	"apollobar/internal/problem"
	"apollobar/internal/question"
	"apollobar/internal/secret"
)

// nameWait is how long a Save waits for a page that the form has not read, to learn its name.
const nameWait = 3 * time.Second

// doubts are what a person must have been shown, by a Try or an earlier Save, before a new question is saved.
func doubts(sub *submission, w *client.Candidate) []string {
	if !sub.asksAnew(w) {
		return nil
	}
	// Advice to name a secret cannot be followed here.
	doubts := slices.DeleteFunc(w.Watch.Advice(), func(advice string) bool { return secret.In(advice) })
	was, now := hostOf(sub.base.Get("url")), hostOf(sub.draft.Get("url"))
	if part := partOf(sub.base); was != now && part.Key != "" && part == partOf(sub.draft) {
		doubts = append(doubts, "its "+terms.Key(part.Key, "")+" was chosen for "+was+"; press Try to see what it reads at "+now)
	}
	return doubts
}

// partOf is the key that picks the part to read, or zero.
func partOf(d watch.Draft) setting.Value {
	if i := slices.IndexFunc(d.Values, func(v setting.Value) bool { return question.Picks(v.Key) }); i >= 0 {
		return d.Values[i]
	}
	return setting.Value{}
}

// asksAnew reports whether w is a new watch, or another question than the one that it corrects.
func (sub *submission) asksAnew(w *client.Candidate) bool {
	was, err := sub.base.Watch(time.Local)
	return err != nil || was.Fingerprint() != w.Watch.Fingerprint()
}

func (s *site) save(ctx context.Context, sub submission) outcome {
	w, err := s.candidateOf(&sub)
	if err != nil {
		return sub.rejected(err)
	}
	if all := doubts(&sub, w); len(all) > 0 && sub.posted.Get("warned") != s.digest(all...) {
		o := refused(http.StatusUnprocessableEntity, sentence(strings.Join(all, ", and "))+" To keep it so, press Save again.")
		o.Set = url.Values{"warned": {s.digest(all...)}}.Encode()
		return o
	}
	p, err := s.proposalOf(ctx, &sub)
	if err != nil {
		return sub.rejected(err)
	}
	s.findPart(ctx, &sub, w, p)
	s.saving.Lock()
	defer s.saving.Unlock()
	fillInNames(&sub, p.Name, s.dispatcher.Snapshot().Watches)
	if w, err = s.candidateOf(&sub); err == nil {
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

// proposalOf returns what was proposed for the page. It reads a new watch's briefly, for its name, if the form has not.
func (s *site) proposalOf(ctx context.Context, sub *submission) (proposal, error) {
	p, known := s.proposals.find(sub.draft.Get("url"))
	if known || sub.replaces != "" {
		return p, nil
	}
	ctx, cancel := context.WithTimeout(ctx, nameWait)
	defer cancel()
	p, err := readPage(ctx, s, sub.draft, proposalFor)
	// Any other trouble is for the watch's own checks to report.
	if err != nil && ofAddress(err, sub.posted).Class == problem.Invalid {
		return p, ofAddress(err, sub.posted)
	}
	return p, nil
}

// findPart gives a new question about a product or a list its Try, however slow, since later checks never guess what to read.
// If the page cannot be read just now, the part is the one that the proposal found.
func (s *site) findPart(ctx context.Context, sub *submission, w *client.Candidate, p proposal) {
	if _, tried := s.trials.find(trialKey(w)); tried || !w.Watch.Is(question.Product|question.Items) || !sub.asksAnew(w) {
		return
	}
	if tried, err := s.tryOnce(ctx, sub); err == nil && tried.Check.Failure == nil || partOf(sub.draft).Key != "" {
		return
	}
	if conditions := w.Watch.Conditions(); len(conditions) == 1 || w.Watch.Is(question.Items) {
		found := p.found[conditions[0]]
		found.Keys(sub.draft.Set)
	}
}
