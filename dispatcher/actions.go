package dispatcher

import (
	"context"
	"fmt"

	"apollobar/dispatcher/internal/outbox"
	"apollobar/internal/problem"
	"apollobar/internal/sender"
)

// Do carries out a request, and returns once its effects are on disk. If ctx
// ends first, checks and sends that were started go on. An error in a Draft is
// a *problem.Problem.
func (d *Dispatcher) Do(ctx context.Context, req Request) (Reply, error) {
	switch req.Action {
	case Try:
		return d.try(ctx, req)
	case SendTest:
		return d.sendTest(req.Channel)
	case TellAnyway:
		return d.tellAnyway(req)
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	switch d.refresh(); {
	case d.lock == nil:
		return Reply{}, fmt.Errorf("a read-only dispatcher cannot %s", req.Action)
	case d.ctx.Err() != nil:
		return Reply{}, errClosed
	case d.halted != nil:
		return Reply{}, d.halted
	}
	reply, err := d.actOnce(ctx, req)
	if err == nil {
		if err = d.commit(); reply.Recorded { // its receipts have the rest
			err = nil
		}
	}
	if req.Draft != nil {
		req.ID = req.Draft.ID()
	}
	if e := d.files.byID[req.ID]; e != nil {
		d.plan(e)
		reply.Watch = new(d.view(e))
	}
	return reply, err
}

func (d *Dispatcher) act(ctx context.Context, req Request) (Reply, error) {
	switch req.Action {
	case Tick, TickAll:
		if req.ID != "" {
			return Reply{}, d.tickOne(ctx, req.ID)
		}
		return d.tick(ctx, req.Action == TickAll)
	case Tell:
		return d.tell(ctx, req)
	case Add, Update:
		return d.write(req)
	case Remove:
		return Reply{}, d.remove(req)
	case AddAll:
		return d.addAll(req)
	case Prune:
		return d.prune(req)
	case Redirect, RenameChannel:
		return d.move(ctx, req)
	case DismissFaults:
		d.dismissFaults(req.Key)
		return Reply{}, nil
	case PauseAll:
		return d.pauseAll(req.Until)
	case ResumeAll:
		return d.resumeAll(), nil
	case MarkAllRead:
		return d.markAllRead(), nil
	case MarkRead:
		d.records.markRead(req.ID, req.Key)
		return Reply{}, nil
	}
	e, err := d.files.find(req.ID)
	if err != nil {
		return Reply{}, err
	}
	switch req.Action {
	case Run:
		return d.runNow(ctx, e, req.Resent)
	case Retire:
		return Reply{Unchanged: !d.retireByHand(e)}, nil
	case Revive:
		return d.revive(e)
	case Pause:
		return d.pauseOne(e, req.Until)
	case Resume:
		return d.resumeOne(e), nil
	case Dismiss:
		return Reply{Unchanged: !d.dismiss(e)}, nil
	}
	return Reply{}, fmt.Errorf("this agent does not know the action %q; restart it, so that both programs are of one version", req.Action)
}

func (d *Dispatcher) retireByHand(e *entry) bool {
	r := d.records.adopt(e)
	d.giveUpOn(e.ID)
	if r.Retired != "" {
		return false
	}
	r.Unread = false
	d.records.retire(e.ID, r.Generation, Manual)
	return true
}

// giveUpOn stops a watch's check and drops its news.
func (d *Dispatcher) giveUpOn(id string) {
	d.schedule.Abandon(id)
	for _, m := range d.outbox.NewsOf(id) {
		d.outbox.Drop(m)
	}
}

// forget drops all that is known of a watch.
func (d *Dispatcher) forget(id string) {
	d.giveUpOn(id)
	d.records.forget(id)
}

func (d *Dispatcher) revive(e *entry) (Reply, error) {
	if r := d.records.current(e); r.Doubt != 0 {
		d.schedule.Abandon(e.ID) // a check under way would doubt it again
		d.records.accept(e)
		return Reply{Accepted: true}, nil
	} else if r.Retired == "" {
		return Reply{Unchanged: true}, nil
	}
	if e.Problem == nil && !e.Until.IsZero() && !d.now().Before(e.Until) {
		return Reply{}, problem.Of("until", "%s is past its deadline, %s, so it would only expire again", e.ID, deadlineInWords(e.Until)).
			WithCure("set a later {until}, or remove it")
	}
	d.records.revive(e)
	return Reply{}, nil
}

func (d *Dispatcher) dismiss(e *entry) bool {
	r, pending := d.records.get(e.ID), d.outbox.NewsOf(e.ID)
	if r == nil || !r.Unread && !r.HistoryLost && len(pending) == 0 {
		return false
	}
	for _, m := range pending {
		d.records.event(e.ID, "dismissed", "the "+string(m.Kind)+" message will not be retried")
		d.finish(m)
	}
	d.records.markRead(e.ID, "")
	return true
}

func (d *Dispatcher) dismissFaults(key string) {
	d.faults.dismiss(key)
	for _, del := range d.stuckWithoutWatch() {
		if m := del.Message(); key == "" || key == string(outbox.AboutMessage(m.Key)) {
			d.finish(m)
		}
	}
}

func (d *Dispatcher) sendTest(channel string) (Reply, error) {
	d.mu.Lock()
	d.refresh()
	err := d.files.vetChannels([]string{channel})
	d.mu.Unlock()
	if err != nil {
		return Reply{}, err
	}
	result := d.sendUnrecorded(channel, sender.TestMessage(channel))
	return Reply{Send: &result}, nil
}
