package client

import (
	"context"
	"fmt"
	"time"

	"apollobar/dispatcher"
	"apollobar/internal/files/config"
	"apollobar/internal/files/watch"
	"apollobar/internal/plain"
	"apollobar/internal/present"
	"apollobar/internal/problem"
)

// AddOptions are the switches of `add`.
type AddOptions struct {
	// NoCheck saves without checking, and DryRun checks without saving.
	NoCheck, DryRun bool
	// Strict saves nothing if the check is an error.
	Strict bool
	// Replace corrects any watch that has the id.
	Replace bool
	// News, if set, is words to search the news for, in place of a source.
	News string
}

// Added is the JSON of `add`.
type Added struct {
	present.Report
	Saved    bool     `json:"saved"`
	Replaced bool     `json:"replaced"`
	Warnings []string `json:"warnings"`
	// Without AgentRunning, nothing is checked by itself.
	AgentRunning bool `json:"agent_running"`
	// After and Until are as they were saved, if they were given relative to now.
	After string `json:"after,omitempty"`
	Until string `json:"until,omitempty"`
	// URL is the address that News was turned into.
	URL string `json:"url,omitempty"`
}

// Add checks a draft once, sending nothing, and saves it.
func (c *Client) Add(ctx context.Context, draft watch.Draft, options AddOptions, terms present.Terms) Added {
	a := Added{Report: present.Report{Verdict: present.Unchecked, Summary: draft.ID + " was not checked."}, Warnings: []string{}, AgentRunning: c.AgentRuns()}
	refused := func(err error) Added {
		a.Report = terms.Refused(err)
		return a
	}
	now := time.Now()
	if date, ok := watch.RelativeDate(draft.After, now); ok {
		draft.After, a.After = date, date
	}
	if date, ok := watch.RelativeDate(draft.Until, now); ok {
		draft.Until, a.Until = date, date
	}
	if options.News != "" {
		if err := c.searchNews(&draft, options.News); err != nil {
			return refused(err)
		}
		a.URL = plain.Redact(draft.URL)
	}
	w, err := draft.Watch(time.Local)
	if err != nil {
		return refused(err)
	}
	a.Warnings = append(a.Warnings, w.Advice()...)

	save := dispatcher.Request{Action: dispatcher.Add, Draft: &draft}
	if options.Replace {
		// If it cannot be read, Add says why.
		if _, err := c.Detail(ctx, w.ID); err == nil {
			save.Action, save.ID = dispatcher.Update, w.ID
		}
	}
	if !options.NoCheck {
		reply, err := c.Do(ctx, dispatcher.Request{Action: dispatcher.Try, ID: save.ID, Draft: &draft, Guess: true})
		if err != nil {
			return refused(err)
		}
		if reply.Draft != nil {
			save.Draft = reply.Draft
		}
		a.Report = terms.Checked(w.ID, *reply.Check)
		forLater := w.After.After(now) && w.Condition.Kind.HasBaseline()
		if a.Verdict == present.NotYet && !forLater || w.Condition.Kind.Traits().Model && reply.Check.NewBaseline {
			save.Memory = &reply.Check.Memory
		}
	}
	if err := c.lacksModel(&w); err != nil && (a.Error == nil || a.Error.Cause != problem.From(err).Cause) {
		a.Warnings = append(a.Warnings, err.Error())
	}
	if options.Strict && a.Verdict == present.Failed {
		return a
	}
	if !options.DryRun {
		reply, err := c.Do(ctx, save)
		if err != nil {
			return refused(err)
		}
		a.Watch, a.Saved, a.Replaced = reply.Watch, true, save.Action == dispatcher.Update
	}

	switch {
	case a.Watch != nil && a.Watch.Status == dispatcher.Retired:
		a.Warnings = append(a.Warnings, fmt.Sprintf("its question is the same, so it stays retired; arm it again with %s", terms.Action(dispatcher.Revive, w.ID)))
	case !w.Until.IsZero() && w.Until.Before(now):
		a.Warnings = append(a.Warnings, "its until has passed, so the watch will give up at once; give a later date, or none")
	case a.Verdict == present.Failed:
		a.Warnings = append(a.Warnings, "this check failed with an error; three in a row will turn the icon red")
	case a.Met:
		a.Warnings = append(a.Warnings, "this is already true, so the first real check will tell you at once")
	}
	return a
}

// searchNews gives a draft the address of a feed of the news about words.
func (c *Client) searchNews(draft *watch.Draft, words string) error {
	switch {
	case draft.URL != "" || draft.Run != "":
		return problem.Of("url", "a search of the news is the watch's source; leave out {url} and {run}")
	case draft.Get("ask") == "" && draft.Get("new_item") == "":
		return problem.Of("ask", "a search of the news is a feed; give it {ask} or {new_item}")
	}
	settings, err := config.LoadOrDefault(c.dir.Config())
	if err == nil {
		draft.URL, err = settings.NewsURL(words)
	}
	return err
}

// lacksModel says what to do if w asks a model and there is none.
func (c *Client) lacksModel(w *watch.Watch) error {
	if !w.Condition.Kind.Traits().Model {
		return nil
	}
	settings, err := config.LoadOrDefault(c.dir.Config())
	if err == nil {
		_, err = settings.Model()
	}
	return err
}
