package outbox

import (
	"cmp"
	"slices"
	"time"

	"apollobar/internal/system/clock"
	"apollobar/notifiers"
)

// overlongAfter is how long past its timeout an attempt has to report that.
const overlongAfter = 2 * time.Second

// Ask asks for the next attempt at each of the messages, and for the first at any that come later.
func (o *Outbox) Ask(messages []*Message, urgency Urgency) {
	o.askNew = true
	for _, m := range messages {
		for _, d := range m.Deliveries {
			d.asked = max(d.asked, urgency)
		}
	}
}

// wait is zero or less if d, the head of its lane, should be tried now.
func (o *Outbox) wait(d *Delivery, now time.Time) time.Duration {
	switch q := d.lane.queue; {
	case o.routes.Unsure && !slices.ContainsFunc(d.message.Alerts, Alert.isFault), d.Move != nil, o.behindMove(d):
		return clock.Forever
	case o.Held(d) > 0:
		return o.Held(d)
	case d.asked > IfDue:
		return 0
	case d.asked == unasked && !o.automatic, q.out() && len(q.sending) > 0:
		return clock.Forever
	default:
		return max(0, q.due(d, now).Sub(now))
	}
}

// Due returns the deliveries to try now, and how long until there may be more.
// What is not recorded on disk is never due.
func (o *Outbox) Due() (due []*Delivery, untilNext time.Duration) {
	untilNext, now := clock.Forever, o.now()
	for name, q := range o.queues {
		if len(q.lanes) == 0 && !q.HeldUntil.After(now) {
			delete(o.queues, name)
			delete(o.stored.Channels, name)
			continue
		}
		for _, d := range q.sending {
			if !d.Overlong() {
				untilNext = min(untilNext, time.Until(d.overlongAt))
			}
		}
		var ready []*Delivery
		var probe *Delivery
		for _, l := range q.lanes {
			if len(q.sending)+len(ready) >= sendsPerChannel {
				break
			}
			d := l.head()
			if d == nil || l.busy() {
				continue
			}
			switch wait := o.wait(d, now); {
			case wait > 0:
				untilNext = min(untilNext, wait)
			case !o.changes.Saved(d.revision):
			case !q.out() || d.asked > IfDue:
				ready = append(ready, d)
			case probe == nil || cmp.Or(d.Attempts-probe.Attempts, d.LastAttempt.Compare(probe.LastAttempt)) < 0:
				probe = d
			}
		}
		if probe != nil && len(ready) == 0 {
			ready = append(ready, probe)
		}
		due = append(due, ready...)
	}
	for _, d := range due {
		d.started = true
	}
	return due, untilNext
}

// AwaitSave keeps d from being due until the state has been saved once more.
func (o *Outbox) AwaitSave(d *Delivery) { d.revision = o.changes.Now() }

// Begin notes that an attempt is under way, and returns how long until it is Overlong.
func (o *Outbox) Begin(d *Delivery, timeout time.Duration) time.Duration {
	d.overlongAt = time.Now().Add(timeout + overlongAfter)
	d.lane.underWay++
	d.lane.queue.sending = append(d.lane.queue.sending, d)
	return timeout + overlongAfter
}

// Cancel undoes Begin, for an attempt that never reached the channel or that is left to the next dispatcher.
func (o *Outbox) Cancel(d *Delivery) {
	d.overlongAt = time.Time{}
	d.lane.underWay--
	d.lane.queue.sending = without(d.lane.queue.sending, d)
	if d.message.dropped || !d.Outstanding() {
		d.lane.remove(d)
	}
}

// End notes how the attempt ended. Whoever asked for one meanwhile has joined
// it, unless it was an earlier dispatcher's.
func (o *Outbox) End(d *Delivery, result notifiers.Result, at time.Time) {
	q := d.lane.queue
	q.note(d, result, at)
	d.Attempts++
	d.Last, d.LastAttempt, d.FirstAttempt = result, at, clock.Earliest(d.FirstAttempt, at)
	if d.revision = o.changes.Soon(); d.started {
		d.asked, d.started = unasked, false
	}
	o.Cancel(d)
	if !d.Outstanding() {
		return
	}
	if result.Outcome != notifiers.Failed {
		d.Unknowns++
	}
	for _, later := range d.lane.deliveries {
		later.asked = min(later.asked, IfDue)
	}
	o.escalate(q)
}

// NextAttempt is when d's lane is next tried, or the zero time if only Run Now will try d again.
func (o *Outbox) NextAttempt(d *Delivery) time.Time {
	if d.exhausted() || d.message.dropped {
		return time.Time{}
	}
	next := clock.Latest(d.lane.queue.due(d.lane.head(), o.now()), cmp.Or(d.FirstAttempt, d.message.ObservedAt, o.now()))
	if held := o.Held(d); held > 0 {
		next = clock.Latest(next, o.now().Add(held))
	}
	return next
}

// Busy reports whether any of the messages has an attempt under way or about to be.
func (o *Outbox) Busy(messages []*Message) bool {
	now := o.now()
	return slices.ContainsFunc(messages, func(m *Message) bool {
		return slices.ContainsFunc(m.Deliveries, func(d *Delivery) bool {
			if !d.Outstanding() || d.lane.busy() {
				return d.Outstanding()
			}
			recordable := o.changes.Err() == nil || o.changes.Saved(d.revision)
			return recordable && d == d.lane.head() && o.wait(d, now) <= 0
		})
	})
}

// Overlong reports whether any attempt is.
func (o *Outbox) Overlong() bool {
	for _, q := range o.queues {
		if slices.ContainsFunc(q.sending, (*Delivery).Overlong) {
			return true
		}
	}
	return false
}
