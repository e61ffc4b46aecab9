package client

import (
	"context"
	"fmt"
	"time"

	"apollobar/dispatcher"
	"apollobar/internal/files/config"
	"apollobar/internal/files/watch"
	"apollobar/internal/present"
	"apollobar/internal/problem"
	"apollobar/internal/question"
)

// Candidate is a watch on its way into watches.yaml, from the CLI, the form or an assistant.
type Candidate struct {
	// Draft is what will be saved, and Watch what that says.
	Draft watch.Draft
	Watch watch.Watch
	// Replaces is the id of the entry that it corrects, if any.
	Replaces string
	// Memory is what a Try saw, so that a change between that and Save is not missed.
	Memory *question.Memory
	// notYetAt is when a Try found it untrue, if that is to arm the watch that it replaces.
	notYetAt time.Time
	// Reply is that of Try, and then also of Save.
	dispatcher.Reply
}

// NewCandidate fixes any dates that were given from now, and refuses a bad draft.
func NewCandidate(draft watch.Draft, replaces string) (*Candidate, error) {
	for _, key := range []string{"after", "until"} {
		if date, ok := watch.RelativeDate(draft.Get(key), time.Now()); ok {
			draft.Set(key, date)
		}
	}
	draft.Set("earlier_than", question.WithYear(draft.Get("earlier_than")))
	w, err := draft.Watch(time.Local)
	return &Candidate{Draft: draft, Watch: w, Replaces: replaces}, err
}

// Try checks it once and sends nothing. Any part of the page that it finds to read goes into the draft.
func (c *Client) Try(ctx context.Context, w *Candidate) (err error) {
	if w.Reply, err = c.Do(ctx, dispatcher.Request{Action: dispatcher.Try, ID: w.Replaces, Draft: &w.Draft, Guess: true}); err != nil {
		return err
	}
	r := w.Check
	if r.Found != nil {
		r.Found.Keys(w.Draft.Set)
		r.Found.Keys(w.Watch.Set)
	}
	if r.NewBaseline || r.Failure == nil && !r.Met {
		w.Memory = &r.Memory
	}
	return nil
}

// Save writes it. With unique, a Twin is an error and not only a warning.
func (c *Client) Save(ctx context.Context, w *Candidate, unique bool) error {
	req := dispatcher.Request{Action: dispatcher.Update, ID: w.Replaces, Draft: &w.Draft, Unique: unique, NotYetAt: w.notYetAt}
	if w.Replaces == "" {
		req.Action = dispatcher.Add
	}
	if !w.Watch.Is(question.Compares) || !w.Watch.After.After(time.Now()) { // what changes before its start is no news
		req.Memory = w.Memory
	}
	reply, err := c.Do(ctx, req)
	w.Reply.Watch, w.Twin = reply.Watch, reply.Twin
	return err
}

// Warnings say what is valid but may not be what was meant.
func (c *Client) Warnings(w *Candidate) []string {
	warnings := append([]string{}, w.Watch.Advice()...)
	if w.Check != nil && w.Check.Found != nil && w.Check.Found.Advice != "" {
		warnings = append(warnings, w.Check.Found.Advice)
	}
	if w.Twin != nil {
		warnings = append(warnings, fmt.Sprintf("%s already asks this, so you would be told twice; remove one of the two", w.Twin.ID))
	}
	if !w.Watch.AsksModel() {
		return warnings
	}
	settings, err := config.LoadOrDefault(c.dir.Config())
	if err == nil {
		_, err = settings.Model()
	}
	if err != nil && (w.Check == nil || w.Check.Failure == nil || w.Check.Failure.Cause != problem.From(err).Cause) {
		warnings = append(warnings, err.Error())
	}
	return warnings
}

// Outlook says what comes of saving it, or is empty if it then simply waits.
func (w *Candidate) Outlook(terms present.Terms) string {
	stored, now := w.Reply.Watch, time.Now()
	switch met := w.Check != nil && w.Check.Met; {
	case stored != nil && stored.Status == dispatcher.Retired:
		return "its question is the same, so it stays retired; arm it again with " + terms.Action(dispatcher.Revive, stored.ID)
	case w.HasExpired():
		return "its until has passed, so the watch will give up at once; give a later date, or none"
	case w.Check != nil && w.Check.Failure != nil:
		return "this check failed with an error; three in a row will turn the icon red"
	case !met:
		return ""
	case w.Watch.After.After(now):
		return "this is already true, but nothing is checked or told before " + present.Clock(w.Watch.After, now)
	case w.Same && stored.News != nil && !w.Watch.Is(question.Compares):
		return "if you were told of this already, the next message comes once it has been untrue and is true again"
	}
	return "this is already true, so the first real check will tell you at once"
}

// HasExpired reports whether its until has passed.
func (w *Candidate) HasExpired() bool {
	return !w.Watch.Until.IsZero() && w.Watch.Until.Before(time.Now())
}
