package client

import (
	"cmp"
	"context"
	"slices"
	"time"

	"apollobar/dispatcher"
	"apollobar/internal/present"
	"apollobar/internal/problem"
	"apollobar/internal/system/clock"
	"apollobar/notifiers"
)

// waitPoll is how often Wait looks.
const waitPoll = 500 * time.Millisecond

// Run checks the watch id now, or retries its delivery. A dry run sends and remembers nothing.
func (c *Client) Run(ctx context.Context, id string, dry bool, terms present.Terms) present.Report {
	req := dispatcher.Request{Action: dispatcher.Run, ID: id}
	if dry {
		req.Action = dispatcher.Try
	}
	reply, err := c.Do(ctx, req)
	switch {
	case err != nil:
		return terms.Refused(err)
	case !dry:
		return terms.Ran(id, reply, time.Now())
	}
	report := terms.Checked(id, *reply.Check)
	if detail, err := c.Detail(ctx, id); err == nil {
		report.Watch = &detail.Watch
	}
	return report
}

// Wait returns the watch id once it has resolved, and an error once it cannot. A watch that
// repeats must resolve anew. While no agent runs, Wait does that watch's checks and sends.
func (c *Client) Wait(ctx context.Context, id string) (dispatcher.Watch, error) {
	first, err := c.Detail(ctx, id)
	for detail := first; err == nil; {
		w := detail.Watch
		if !c.AgentRuns() && isDue(w, time.Now()) {
			reply, err := c.Do(ctx, dispatcher.Request{Action: dispatcher.Run, ID: id})
			if err != nil {
				return w, err
			}
			w = *cmp.Or(reply.Watch, &w)
		}
		fresh := w.News != nil && (w.Status == dispatcher.Delivering || first.News == nil || first.News.Key != w.News.Key)
		switch {
		case w.RetiredReason == dispatcher.Resolved, fresh && w.News.Kind == notifiers.Resolved:
			return w, nil
		case w.RetiredReason == dispatcher.Expired, fresh && w.News.Kind == notifiers.Expired:
			return w, problem.Errorf("expired", "%s has expired; to go on watching, move its {until}", id)
		case w.Status == dispatcher.Retired:
			return w, problem.Errorf("retired", "%s is retired; arm it again with %s", id, present.Commands.Action(dispatcher.Revive, id))
		case w.Red():
			return w, problem.New("red", "%s needs attention: %s", id, present.Latest(w, time.Now()))
		}
		if !clock.Sleep(ctx, waitPoll) {
			return dispatcher.Watch{}, errInterrupted
		}
		detail, err = c.Detail(ctx, id)
	}
	return dispatcher.Watch{}, err
}

func isDue(w dispatcher.Watch, now time.Time) bool {
	due := func(t *time.Time) bool { return t != nil && !t.After(now) }
	return due(w.NextDue) || slices.ContainsFunc(w.Pending, func(p dispatcher.Pending) bool { return p.Kind != notifiers.Alert && due(p.NextAttempt) })
}
