package dispatcher

import (
	"context"
	"errors"
	"slices"

	"apollobar/dispatcher/internal/outbox"
	"apollobar/internal/files/watch"
)

// move serves Redirect and RenameChannel. Without an agent, it also makes the first attempts.
func (d *Dispatcher) move(ctx context.Context, req Request) (reply Reply, err error) {
	if req.Channel == req.To {
		return reply, errors.New("the two channels are the same; name the old one, and then the new")
	}
	if err := d.files.vetChannels([]string{req.To}); err != nil {
		return reply, err
	}
	renamed := req.Action == RenameChannel
	if renamed {
		if reply, err = d.renameInWatches(req.Channel, req.To); err != nil {
			return reply, err
		}
	}
	moved := d.outbox.Move(req.Channel, outbox.Move{To: req.To, Renamed: renamed})
	d.followMoves(moved...)
	if reply.Moved = len(moved); d.agent {
		return reply, nil
	}
	err = d.await(ctx, func() bool { return d.attempted(moved) })
	for _, m := range moved {
		reply.Pending = append(reply.Pending, d.pending(m)...)
	}
	return reply, err
}

func (d *Dispatcher) renameInWatches(from, to string) (reply Reply, err error) {
	change := watch.Change{Update: map[string]watch.Draft{}}
	for _, e := range d.files.entries {
		switch draft := e.Draft; {
		case !slices.Contains(e.Notify, from):
		case e.Problem != nil:
			reply.Kept = append(reply.Kept, e.ID)
		default:
			draft.SetList("notify", outbox.Renamed(e.Notify, from, to))
			change.Update[e.ID], reply.Changed = draft, append(reply.Changed, e.ID)
		}
	}
	if d.files.watchesErr != nil || len(change.Update) == 0 {
		return reply, d.files.watchesErr
	}
	return reply, d.editWatches(change)
}

func (d *Dispatcher) followMoves(messages ...*outbox.Message) {
	for _, m := range messages {
		if d.outbox.FollowMoves(m); m.Delivered() {
			d.finish(m)
		}
	}
}
