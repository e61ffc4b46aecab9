package outbox

import (
	"slices"
	"time"

	"apollobar/internal/system/clock"
	"apollobar/notifiers"
)

const (
	// AttemptsBeforeAlert without a marker make a delivery stuck.
	AttemptsBeforeAlert = 3
	// sendsPerChannel bounds the sender processes when many watches resolve together.
	sendsPerChannel = 8
	// A channel is out when this many messages have failed with none taken between.
	// Fewer may just be messages that it refuses.
	failuresInOutage = 3
	// A channel is down when it has been out for downAfter, or asks for a wait of longHold.
	downAfter = 3 * time.Minute
	longHold  = 15 * time.Minute
	// longestPause is the wait where there is reason to try again soon.
	longestPause = 30 * time.Second
)

// backoff is the wait after n failures: a minute, doubling up to an hour.
func backoff(n int) time.Duration { return min(time.Minute<<min(n-1, 10), time.Hour) }

// pause is backoff for when the next try has a better chance: a second, doubling up to longestPause.
func pause(n int) time.Duration { return min(time.Second<<min(n-1, 10), longestPause) }

// Health is what a channel's recent attempts say of it.
type Health struct {
	// Failures counts the messages that have failed since FailingSince, with none taken.
	Failures     int       `json:"failures,omitempty"`
	FailingSince time.Time `json:"failing_since,omitzero"`
	LastFailure  time.Time `json:"last_failure,omitzero"`
	LastError    string    `json:"last_error,omitempty"`
	// HeldUntil is the end of the wait that the channel asked for.
	HeldUntil time.Time `json:"held_until,omitzero"`
	LastSent  time.Time `json:"last_sent,omitzero"`
	LastNews  time.Time `json:"last_news,omitzero"`
	// Alerted says that this run of failures has had its one alert.
	Alerted bool `json:"alerted,omitempty"`
}

// queue is one channel's outstanding deliveries, in a lane for each watch.
type queue struct {
	*Health
	lanes  []*lane
	byName map[string]*lane
	// sending are the attempts under way, of dropped messages too.
	sending []*Delivery
	// mendedAt is when an edit of config.yaml, which may be the cure, has settled.
	mendedAt time.Time
}

// lane sends its deliveries one at a time, oldest first.
type lane struct {
	queue      *queue
	name       string
	deliveries []*Delivery
	// underWay counts its attempts. A killed dispatcher may leave several to take over.
	underWay int
}

func (l *lane) busy() bool { return l.underWay > 0 }

func (q *queue) add(d *Delivery) {
	name := d.message.Watch
	if name == "" {
		name = " " + d.message.Key // it belongs to no watch, so it waits for no other
	}
	if d.lane = q.byName[name]; d.lane == nil {
		d.lane = &lane{queue: q, name: name}
		q.byName[name], q.lanes = d.lane, append(q.lanes, d.lane)
	}
	i, _ := slices.BinarySearchFunc(d.lane.deliveries, d.message.order, func(other *Delivery, order int) int { return other.message.order - order })
	d.lane.deliveries = slices.Insert(d.lane.deliveries, i, d)
}

// remove also takes away a lane that has nothing left to do.
func (l *lane) remove(d *Delivery) {
	l.deliveries = without(l.deliveries, d)
	if q := l.queue; len(l.deliveries) == 0 && !l.busy() && q.byName[l.name] == l {
		delete(q.byName, l.name)
		q.lanes = without(q.lanes, l)
	}
}

// head is the delivery whose turn it is. One that has probably arrived twice holds up no later one.
func (l *lane) head() *Delivery {
	for _, d := range l.deliveries {
		if !d.exhausted() || d.asked == DespiteDoubt {
			return d
		}
	}
	return nil
}

func (q *queue) all(yield func(*Delivery) bool) {
	for _, l := range q.lanes {
		for _, d := range l.deliveries {
			if !yield(d) {
				return
			}
		}
	}
}

func (q *queue) out() bool { return q.Failures >= failuresInOutage }

func (q *queue) down() bool {
	return q.out() && q.LastFailure.Sub(q.FailingSince) >= downAfter || q.HeldUntil.Sub(q.LastFailure) >= longHold
}

// due is when d may next be tried. In an outage every wait counts from the
// channel's last failure, so the backlog as a whole makes one try at a time, and
// the messages that have failed least make it.
func (q *queue) due(d *Delivery, now time.Time) time.Time {
	from := d.LastAttempt
	if q.out() {
		from = q.LastFailure
	}
	if from.After(now) || q.LastFailure.After(now) { // the clock was set back
		return now
	}
	since := func(t time.Time) bool { return t.After(from) && !t.After(now) }
	failed := d.Last.Outcome == notifiers.Failed
	var at time.Time
	switch {
	case q.HeldUntil.After(q.LastFailure) && !q.down() && d.Attempts <= 1 && d.Unknowns == 0:
		// The channel has said when, and is believed until that has proved wrong.
	case d.Attempts == 0 && q.out():
		at = from.Add(pause(q.Failures - failuresInOutage + 1))
	case d.Attempts == 0:
	case since(q.LastSent):
		at = from.Add(pause(d.Attempts))
	case failed && since(q.LastNews):
		at = from.Add(longestPause)
	default:
		at = from.Add(backoff(d.Attempts))
	}
	if failed && q.mendedAt.After(from) && q.mendedAt.Before(at) {
		at = q.mendedAt
	}
	return clock.Latest(at, q.HeldUntil)
}

// note learns from an attempt, before d does.
func (q *queue) note(d *Delivery, result notifiers.Result, at time.Time) {
	if result.Outcome == notifiers.Sent {
		q.Failures, q.LastSent, q.Alerted = 0, at, false
		if d.asked > IfDue || !at.Before(q.HeldUntil) { // otherwise it set out before the channel asked for a wait
			q.HeldUntil = time.Time{}
		}
		return
	}
	if q.LastFailure.After(at.Add(time.Minute)) { // the clock was set back
		q.Failures, q.HeldUntil = 0, time.Time{}
	}
	if q.Failures == 0 {
		q.FailingSince = at
	}
	if q.Failures == 0 || d.LastAttempt.Before(q.FailingSince) {
		q.Failures++
	}
	q.LastFailure, q.LastError = at, result.Error
	if result.RetryAfter > 0 {
		q.HeldUntil = clock.Latest(q.HeldUntil, at.Add(min(result.RetryAfter, clock.Day)))
		for other := range q.all {
			other.asked = min(other.asked, IfDue)
		}
	}
}

func without[T comparable](items []T, item T) []T {
	if i := slices.Index(items, item); i >= 0 {
		return slices.Delete(items, i, i+1)
	}
	return items
}
