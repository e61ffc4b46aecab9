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

// Wait returns the watch id once it has resolved, with that as its News, and an error once it
// cannot. A watch that repeats must resolve anew. While no agent runs, Wait does what is due of that watch.
func (c *Client) Wait(ctx context.Context, id string) (dispatcher.Watch, error) {
	detail, err := c.Detail(ctx, id)
	old := resolutions(detail)
	for ; err == nil; detail, err = c.Detail(ctx, id) {
		if !c.AgentRuns() && isDue(detail.Watch, time.Now()) {
			if _, err = c.Do(ctx, dispatcher.Request{Action: dispatcher.Tick, ID: id}); err == nil {
				detail, err = c.Detail(ctx, id)
			}
			if err != nil {
				break
			}
		}
		w, all := detail.Watch, resolutions(detail)
		fresh := slices.IndexFunc(all, func(news dispatcher.News) bool {
			return !slices.ContainsFunc(old, func(known dispatcher.News) bool { return known.Key == news.Key })
		})
		switch ending := cmp.Or(detail.Ending, w.RetiredReason); {
		case fresh >= 0:
			w.News = &all[fresh]
			return w, nil
		case w.Status == dispatcher.Invalid:
		case ending == dispatcher.Resolved && !w.Repeat:
			return w, nil
		case ending == dispatcher.Expired:
			return w, problem.Errorf("expired", "%s has expired; to go on watching, move its {until}", id)
		case w.Status == dispatcher.Retired:
			return w, problem.Errorf("retired", "%s is retired; arm it again with %s", id, present.Commands.Action(dispatcher.Revive, id))
		}
		if w.CannotCheck() {
			return w, problem.New("red", "%s needs attention: %s", id, present.Latest(w, time.Now()))
		}
		if !clock.Sleep(ctx, waitPoll) {
			return dispatcher.Watch{}, errInterrupted
		}
	}
	return dispatcher.Watch{}, err
}

// resolutions lists the news that is kept of a watch, but for deadlines and doubts.
func resolutions(detail dispatcher.Detail) []dispatcher.News {
	all := slices.Clone(detail.EarlierNews)
	if detail.News != nil {
		all = append(all, *detail.News)
	}
	return slices.DeleteFunc(all, func(news dispatcher.News) bool { return news.Kind != notifiers.Resolved })
}

func isDue(w dispatcher.Watch, now time.Time) bool {
	due := func(t *time.Time) bool { return t != nil && !t.After(now) }
	return due(w.NextDue) || slices.ContainsFunc(w.Pending, func(p dispatcher.Pending) bool { return p.Kind != notifiers.Alert && due(p.NextAttempt) })
}
