package dispatcher

import (
	"cmp"
	"slices"
	"time"

	"apollobar/internal/watch"
)

// Snapshot returns how things stand. It never waits on a check or a send.
func (d *Dispatcher) Snapshot() Snapshot {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.refreshFiles()
	now := d.now()
	s := Snapshot{
		Now: now.In(d.zone), Watches: make([]Watch, 0, len(d.entries)), Faults: d.allFaults(),
		Browser: d.config.Browser, LastCheck: d.shown(d.state.LastCheck),
	}
	for _, e := range d.entries {
		s.Watches = append(s.Watches, d.view(e))
	}
	slices.SortStableFunc(s.Watches, func(a, b Watch) int { return cmp.Compare(rank(&a), rank(&b)) })
	for _, channel := range d.config.Channels() {
		shown := Channel{Name: channel.Name, Type: channel.Type, Default: slices.Contains(d.config.Notify, channel.Name)}
		if channel.Err != nil {
			shown.Error = channel.Err.Error()
		}
		s.Channels = append(s.Channels, shown)
	}
	if d.lock == nil {
		s.Gap = d.openGap(now)
	}
	if gap := d.state.Gap; s.Gap == nil && gap != nil && within(gapShownFor, gap.To, now) {
		s.Gap = new(*gap)
	}
	return s
}

func rank(w *Watch) int {
	switch {
	case w.Red():
		return 0
	case w.Status == Failing:
		return 1
	case w.Status == Delivering:
		return 2
	case w.Status == Waiting:
		return 3
	}
	return 4
}

// Detail returns one watch in full.
func (d *Dispatcher) Detail(id string) (Detail, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.refreshFiles()
	e, err := d.find(id)
	if err = cmp.Or(d.halted, err); err != nil {
		return Detail{}, err
	}
	r := d.current(e)
	detail := Detail{
		Watch: d.view(e), Why: r.Why, Draft: e.Draft,
		Definition: listOf(e.Draft.Fields()), Events: listOf(r.Events), Markers: listOf(r.Markers), Readings: listOf(r.Readings), EarlierNews: []News{},
	}
	if kind := e.Condition.Kind; e.Problem == nil && (kind == watch.Below || kind == watch.Above) {
		detail.Threshold = new(e.Condition.Number)
	}
	return detail, nil
}

// listOf copies items, and is never null in JSON.
func listOf[T any](items []T) []T { return append([]T{}, items...) }

func (d *Dispatcher) view(e *entry) Watch {
	r := d.current(e)
	w := Watch{
		ID: e.ID, Title: e.Title, Line: e.Line, Link: linkOf(e), Repeat: e.Repeat,
		AlertPending: r.AlertPending, ConsecutiveErrors: r.Errors, LastError: r.LastError, Offline: r.offline(),
		LastChecked: d.shown(r.LastChecked), NextDue: d.shown(d.startTime(e)), Checking: d.runs[e.ID] != nil,
		RetiredReason: r.Retired, RetiredAt: d.shown(r.RetiredAt),
		Seen: r.Seen, News: r.News, Unread: r.Unread, Pending: []Pending{},
	}
	for _, m := range d.byWatch[e.ID] {
		for _, del := range m.Deliveries {
			if del.outstanding() {
				w.Pending = append(w.Pending, d.viewDelivery(m, del))
				w.AlertPending = w.AlertPending || del.stuck() && !m.isAlert()
			}
		}
	}
	switch {
	case e.Problem != nil:
		w.Status, w.LastError, w.Offline = Invalid, invalidText(e), false
		return w
	case r.Retired != "":
		w.Status = Retired
	case d.hasPendingNews(e.ID, r):
		w.Status = Delivering
	case r.Errors > 0:
		w.Status = Failing
	default:
		w.Status = Waiting
	}
	w.Condition, w.Question = e.Condition.Kind, e.Describe()
	return w
}

func (d *Dispatcher) viewDelivery(m *message, del *delivery) Pending {
	p := Pending{
		Kind: m.Kind, Channel: del.Channel, Since: *d.shown(cmp.Or(del.FirstAttempt, m.ObservedAt, d.now())),
		Attempts: del.Attempts, Sending: del.sending, Stuck: del.stuck(),
		Outcome: del.Last.Outcome, RC: del.Last.RC, Error: del.Last.Error,
	}
	if !del.exhausted() {
		p.NextAttempt = d.shown(latest(del.NextAttempt, p.Since))
	}
	return p
}

// shown is t in whole seconds and the present zone, or nil for the zero time.
func (d *Dispatcher) shown(t time.Time) *time.Time {
	if t.IsZero() {
		return nil
	}
	return new(t.Truncate(time.Second).In(d.zone))
}
