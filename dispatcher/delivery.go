package dispatcher

import (
	"slices"
	"time"

	"apollobar/dispatcher/internal/outbox"
	"apollobar/internal/sender"
	"apollobar/internal/system/clock"
	"apollobar/notifiers"
)

// startSends returns how long until the next attempt is due.
func (d *Dispatcher) startSends() time.Duration {
	due, untilNext := d.outbox.Due()
	for _, del := range due {
		if d.lock.stillHeld() != nil { // another dispatcher may have sent it
			d.outbox.AwaitSave(del) // that save fails, and says why
			continue
		}
		receipt, timeout, outgoing := del.Receipt(), d.files.timeoutOf(del.Channel), compose(del, d.now().In(d.files.zone))
		untilNext = min(untilNext, d.attempt(del, timeout, func() sender.Report {
			return sender.Report{Started: true, Result: d.senders.Send(receipt, del.Channel, timeout, outgoing)}
		}))
	}
	return untilNext
}

// resumeSends takes over the attempts of an earlier dispatcher, whose senders may still be running.
func (d *Dispatcher) resumeSends(leftovers []sender.Receipt) {
	unclaimed := map[sender.Receipt]bool{}
	for _, receipt := range leftovers {
		unclaimed[receipt] = true
	}
	for _, m := range d.outbox.Messages() {
		for _, del := range m.Deliveries {
			if receipt, timeout := del.Receipt(), d.files.timeoutOf(del.Channel); unclaimed[receipt] && del.Outstanding() {
				delete(unclaimed, receipt)
				d.attempt(del, timeout, func() sender.Report {
					report := d.senders.Await(d.ctx, receipt, timeout)
					if d.ctx.Err() != nil {
						return sender.Report{}
					}
					if !report.Started {
						d.senders.Discard(receipt)
					}
					return report
				})
			}
		}
	}
	for receipt := range unclaimed {
		d.spent = append(d.spent, receipt)
		d.changes.Soon()
	}
	d.followMoves(slices.Clone(d.outbox.Messages())...)
}

// attempt runs send without the mutex, and returns how long until it is overlong.
// Close waits no longer than that: the receipt then speaks to the next dispatcher.
func (d *Dispatcher) attempt(del *outbox.Delivery, timeout time.Duration, send func() sender.Report) time.Duration {
	allowed := d.outbox.Begin(del, timeout)
	overlong, done := time.NewTimer(allowed), make(chan sender.Report, 1)
	d.unannounced = true
	go func() { done <- send() }()
	d.work.Go(func() {
		defer overlong.Stop()
		var report sender.Report
		select {
		case report = <-done:
		case <-d.ctx.Done():
			select {
			case report = <-done:
			case <-overlong.C:
			}
		}
		d.mu.Lock()
		defer d.mu.Unlock()
		defer d.requestStep()
		defer d.followMoves(del.Message())
		if !report.Started {
			d.outbox.Cancel(del)
			return
		}
		d.spent = append(d.spent, del.Receipt())
		d.outbox.End(del, report.Result, clock.Earliest(report.At, d.now()))
		d.records.noteAttempt(del)
		if m := del.Message(); m.Delivered() {
			d.finish(m)
		} else if !del.Known {
			d.redirect(m, false)
		}
	})
	return allowed
}

// redirect follows the correction of a channel's name in a watch or in the default.
func (d *Dispatcher) redirect(m *outbox.Message, asked bool) {
	if e := d.files.byID[m.Watch]; e != nil && e.Problem == nil && d.files.still(d.now()) {
		if d.outbox.Redirect(m, e.Notify, asked); m.Delivered() {
			d.finish(m)
		}
	}
}

// route applies the files to the messages that wait.
func (d *Dispatcher) route() {
	d.outbox.SetRoutes(d.files.routes(d.now()))
	for _, m := range slices.Clone(d.outbox.Messages()) {
		d.redirect(m, false)
	}
}

// sendUnrecorded is called without the mutex.
func (d *Dispatcher) sendUnrecorded(channel string, m notifiers.Message) notifiers.Result {
	d.mu.Lock()
	timeout := d.files.timeoutOf(channel)
	d.mu.Unlock()
	m.ObservedAt = d.now().Truncate(time.Second)
	result := d.senders.Send("", channel, timeout, m)
	d.log.Info(string(result.Outcome), "kind", m.Kind, "channel", channel, "rc", result.RC, "detail", result.Error)
	return result
}
