package client

import (
	"context"
	"strings"

	"apollobar/dispatcher"
	"apollobar/internal/problem"
	"apollobar/notifiers"
)

// Told is what became of a message that belongs to no watch.
type Told struct {
	// Pending lists the channels that have yet to take it and will be tried again, and Missed those that will not be.
	Pending, Missed []dispatcher.Pending
	// Unrecorded is why it had to be sent without a record, if it was.
	Unrecorded error
}

// Tell records news and makes its first attempts. News that cannot be recorded is sent all the same.
func (c *Client) Tell(ctx context.Context, news dispatcher.News, channels []string) (Told, error) {
	req := dispatcher.Request{Action: dispatcher.Tell, News: &news, Channel: strings.Join(channels, ",")}
	reply, err := c.do(ctx, &req)
	switch {
	case err == nil, reply.Recorded:
		return Told{Pending: reply.Pending}, nil
	case ctx.Err() != nil:
		return Told{}, err
	}
	told := Told{Unrecorded: err}
	req.Action, req.Resent = dispatcher.TellAnyway, req.Resent && problem.From(err).Class != dispatcher.Unrecorded
	if reply, err = c.doHere(ctx, req); err != nil {
		return told, err
	}
	for _, p := range reply.Pending {
		// An agent can keep it in memory until there is room.
		if p.Outcome == notifiers.Failed && !req.Resent && c.AgentRuns() {
			if kept, _ := c.Do(ctx, dispatcher.Request{Action: dispatcher.Tell, News: &news, Channel: p.Channel, Patient: true}); kept.Recorded {
				told.Pending = append(told.Pending, p)
				continue
			}
		}
		told.Missed = append(told.Missed, p)
	}
	return told, nil
}
