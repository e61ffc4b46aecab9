package client

import (
	"context"
	"time"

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
	a := Added{Report: present.Report{Verdict: present.Unchecked, Summary: draft.ID() + " was not checked."}, Warnings: []string{}, AgentRunning: c.AgentRuns()}
	if err := c.add(ctx, &a, draft, options, terms); err != nil {
		a.Report = terms.Refused(err)
	}
	return a
}

func (c *Client) add(ctx context.Context, a *Added, draft watch.Draft, options AddOptions, terms present.Terms) error {
	if options.News != "" {
		if err := c.searchNews(&draft, options.News); err != nil {
			return err
		}
		a.URL = plain.Redact(draft.Get("url"))
	}
	w, err := NewCandidate(draft, "")
	if err != nil {
		return err
	}
	for key, fixed := range map[string]*string{"after": &a.After, "until": &a.Until} {
		if w.Draft.Get(key) != draft.Get(key) {
			*fixed = w.Draft.Get(key)
		}
	}
	if options.Replace {
		// If it cannot be read, Save says why.
		if _, err := c.Detail(ctx, draft.ID()); err == nil {
			w.Replaces = draft.ID()
		}
	}
	if !options.NoCheck {
		tried := time.Now()
		if err := c.Try(ctx, w); err != nil {
			return err
		}
		if a.Report = terms.Checked(draft.ID(), *w.Check); a.Verdict == present.NotYet {
			w.notYetAt = tried
		}
	}
	refusedByStrict := options.Strict && a.Verdict == present.Failed
	if !options.DryRun && !refusedByStrict {
		if err := c.Save(ctx, w, false); err != nil {
			return err
		}
		a.Watch, a.Saved, a.Replaced = w.Reply.Watch, true, w.Replaces != ""
	}
	if a.Warnings = c.Warnings(w); w.Outlook(terms) != "" && !refusedByStrict {
		a.Warnings = append(a.Warnings, w.Outlook(terms))
	}
	if paused := terms.StillPaused(a.Watch, time.Now()); paused != "" {
		a.Warnings = append(a.Warnings, paused)
	}
	return nil
}

// searchNews gives a draft the address of a feed of the news about words.
func (c *Client) searchNews(draft *watch.Draft, words string) error {
	switch {
	case draft.Get("url") != "" || draft.Get("run") != "":
		return problem.Of("url", "a search of the news is the watch's source; leave out {url} and {run}")
	case draft.Get("ask") == "" && draft.Get("new_item") == "":
		return problem.Of("ask", "a search of the news is a feed; give it {ask} or {new_item}")
	}
	settings, err := config.LoadOrDefault(c.dir.Config())
	if err != nil {
		return err
	}
	address, err := settings.NewsURL(words)
	draft.Set("url", address)
	return err
}
