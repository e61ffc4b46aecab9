package dispatcher

import (
	"context"
	"slices"

	"apollobar/dispatcher/internal/outbox"
	"apollobar/dispatcher/internal/schedule"
	"apollobar/internal/problem"
)

func (d *Dispatcher) tick(ctx context.Context, all bool) (Reply, error) {
	defer d.outbox.Insist("")()
	now, urgency := d.now(), outbox.IfDue
	if all {
		urgency = outbox.DespiteBackoff
	}
	// Old alerts wait for the checks, which may show that their trouble is over.
	oldAlerts := slices.DeleteFunc(slices.Clone(d.outbox.Messages()), func(m *outbox.Message) bool { return !m.IsAlert() })
	d.askForSends(slices.DeleteFunc(slices.Clone(d.outbox.Messages()), (*outbox.Message).IsAlert), urgency)
	if !d.agent {
		d.noteGap()
	}
	var checks []*schedule.Check
	for _, e := range d.files.entries {
		if dueInTick(e, now, all) {
			checks = append(checks, d.schedule.Ask(e.ID))
		}
	}
	for _, c := range checks {
		if err := d.await(ctx, func() bool { return c.Ended }); err != nil {
			return Reply{}, err
		}
	}
	d.alertOfFaults()
	d.askForSends(oldAlerts, urgency)
	if err := d.drain(ctx, d.outbox.Messages); err != nil {
		return Reply{}, err
	}
	return Reply{Checked: len(checks), Faults: d.allFaults()}, nil
}

// tickOne does for one watch what an agent would do now, and no more.
func (d *Dispatcher) tickOne(ctx context.Context, id string) error {
	e, err := d.files.find(id)
	if err != nil {
		return err
	}
	if d.askForSends(d.outbox.NewsOf(id), outbox.IfDue); dueInTick(e, d.now(), false) {
		c := d.schedule.Ask(id)
		if err := d.await(ctx, func() bool { return c.Ended }); err != nil {
			return err
		}
	}
	return d.drain(ctx, func() []*outbox.Message { return d.outbox.About(id) })
}

// runNow, if it is asked again, does not risk the copy that it may have sent already.
func (d *Dispatcher) runNow(ctx context.Context, e *entry, again bool) (reply Reply, err error) {
	id, urgency := e.ID, outbox.DespiteDoubt
	if again {
		urgency = outbox.DespiteBackoff
	}
	defer d.outbox.Insist(id)()
	defer func(before Marker) { reply.Told = d.lastMarker(id) != before }(d.lastMarker(id))
	reply.Unchanged = d.records.current(e).Retired != "" && len(d.outbox.NewsOf(id)) == 0
	for _, m := range d.outbox.NewsOf(id) {
		d.redirect(m, true)
	}
	d.askForSends(d.outbox.NewsOf(id), urgency)
	if e.Problem == nil && d.armed(e, d.records.current(e)) {
		c := d.schedule.AskFirst(id)
		if err := d.await(ctx, func() bool { return c.Ended }); err != nil {
			return reply, err
		}
		if reply.Check = c.Result; c.Result == nil {
			return reply, problem.New("dropped", "%s was edited or retired during its check, so the result was dropped", id).WithCure("run it again")
		}
	}
	if d.agent {
		return reply, d.await(ctx, func() bool { return d.attempted(d.outbox.NewsOf(id)) })
	}
	return reply, d.drain(ctx, func() []*outbox.Message { return d.outbox.About(id) })
}

func (d *Dispatcher) lastMarker(id string) Marker {
	if r := d.records.get(id); r != nil && len(r.Markers) > 0 {
		return r.Markers[len(r.Markers)-1]
	}
	return Marker{}
}

func (d *Dispatcher) askForSends(messages []*outbox.Message, urgency outbox.Urgency) {
	d.working = true
	d.outbox.Ask(messages, urgency)
	d.requestStep()
}

// attempted reports that each of the messages has had what attempt it is going to get for now.
func (d *Dispatcher) attempted(messages []*outbox.Message) bool {
	return len(messages) == 0 || !d.files.channelLost && !d.outbox.Busy(messages)
}

// drain waits until each of the messages has had its attempt. Alerts then go at
// once rather than wait out their window, since the pass has no more to add.
func (d *Dispatcher) drain(ctx context.Context, messages func() []*outbox.Message) error {
	for {
		if err := d.await(ctx, func() bool { return d.attempted(messages()) }); err != nil {
			return err
		}
		if !d.outbox.Flush() {
			return nil
		}
	}
}
