package dispatcher

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"apollobar/dispatcher/internal/outbox"
	"apollobar/dispatcher/internal/schedule"
	"apollobar/internal/plain"
	"apollobar/internal/problem"
	"apollobar/notifiers"
)

func (d *Dispatcher) tick(ctx context.Context, all bool) (Reply, error) {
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

func (d *Dispatcher) runNow(ctx context.Context, e *entry) (Reply, error) {
	id := e.ID
	reply := Reply{Unchanged: d.records.current(e).Retired != "" && len(d.outbox.NewsOf(id)) == 0}
	for _, m := range d.outbox.NewsOf(id) {
		d.redirect(m, true)
	}
	d.askForSends(d.outbox.NewsOf(id), outbox.DespiteDoubt)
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

func (d *Dispatcher) tell(ctx context.Context, req Request) (Reply, error) {
	if req.News == nil {
		return Reply{}, errors.New("the request has no news in it")
	}
	d.askForSends(nil, outbox.IfDue)
	m := &outbox.Message{News: outbox.News{
		Key: outbox.NewKey(), Kind: notifiers.Resolved, Title: plain.Text(req.News.Title), Body: plain.Text(req.News.Body), ObservedAt: d.now(),
	}}
	d.outbox.Post(m, strings.FieldsFunc(req.Channel, func(r rune) bool { return r == ',' }))
	err := d.await(ctx, func() bool { return d.attempted([]*outbox.Message{m}) })
	if err == nil && len(m.Deliveries) == 0 { // so Pending has no channel to name
		err = errors.Join(d.commit(), fmt.Errorf("the message waits until config.yaml is mended: %w", d.files.vetChannels(nil)))
	}
	return Reply{Pending: d.pending(m)}, err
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
