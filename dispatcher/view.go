package dispatcher

import (
	"cmp"
	"slices"
	"time"

	"apollobar/dispatcher/internal/outbox"
	"apollobar/internal/system/clock"
)

// Snapshot returns how things stand. It never waits on a check or a send.
func (d *Dispatcher) Snapshot() Snapshot {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.readFiles()
	now := d.now()
	s := Snapshot{
		Now: now.In(d.files.zone), Watches: make([]Watch, 0, len(d.files.entries)), Faults: d.allFaults(),
		Browser: d.files.config.Browser, LastCheck: shown(d.state.LastCheck, d.files.zone), Pausing: d.pauseOfAll(),
	}
	for _, e := range d.files.entries {
		s.Watches = append(s.Watches, d.view(e))
	}
	slices.SortStableFunc(s.Watches, func(a, b Watch) int { return cmp.Compare(rank(&a), rank(&b)) })
	for _, channel := range d.files.config.Channels() {
		shown := Channel{Name: channel.Name, Type: channel.Type, Default: slices.Contains(d.files.config.Notify, channel.Name)}
		if channel.Err != nil {
			shown.Error = channel.Err.Error()
		}
		s.Channels = append(s.Channels, shown)
	}
	if d.lock == nil {
		s.Gap = openGap(d.files.entries, d.state.LastCheck, now)
	}
	if gap := d.state.Gap; s.Gap == nil && gap != nil && clock.Within(gapShownFor, gap.To, now) {
		s.Gap = new(*gap)
	}
	return s
}

func rank(w *Watch) int {
	if w.Red() {
		return -1
	}
	return slices.Index([]Status{Failing, Delivering, Waiting, Retired}, w.Status)
}

// Detail returns one watch in full.
func (d *Dispatcher) Detail(id string) (Detail, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.readFiles()
	e, err := d.files.find(id)
	if err = cmp.Or(d.halted, err); err != nil {
		return Detail{}, err
	}
	r := d.records.current(e)
	detail := Detail{
		Watch: d.view(e), Why: r.Why, PassedOver: r.PassedOver, Draft: e.Draft, WholeNews: r.wholeNews(d.store.Texts),
		Definition: listOf(e.Draft.Shown()), Events: listOf(r.Events), Markers: listOf(r.Markers), Readings: listOf(r.Readings), EarlierNews: listOf(r.EarlierNews),
	}
	for i, reading := range detail.Readings {
		detail.Readings[i].Until = clock.Latest(reading.At, reading.Until)
	}
	detail.Ending = d.ending(e, r)
	if detail.Threshold = e.Threshold(); e.AsksModel() {
		detail.ModelCalls = d.modelCalls(e, r)
	}
	return detail, nil
}

func (d *Dispatcher) ending(e *entry, r *record) Reason {
	for _, m := range d.outbox.About(e.ID) {
		if r.Retired == "" && isNewsOf(m, e.ID, r) && d.isFinal(m, r) {
			return Reason(m.Kind)
		}
	}
	return r.Retired
}

// KeptText is what a watch compares its page with, or "" if none is kept.
func (d *Dispatcher) KeptText(id string) string {
	d.mu.Lock()
	defer d.mu.Unlock()
	e := d.files.byID[id]
	if e == nil {
		return ""
	}
	memory, _ := d.records.current(e).baselineFor(e, d.now()).recall(d.store.Texts) // a real check reports a loss
	text, _ := memory.Baseline.KeptText()
	return text
}

// listOf copies items, and is never null in JSON.
func listOf[T any](items []T) []T { return append([]T{}, items...) }

func (d *Dispatcher) view(e *entry) Watch {
	r, zone, waited := d.records.current(e), d.files.zone, d.schedule.Waited(e.ID)
	w := Watch{
		ID: e.ID, Title: e.Title, Line: e.Line, Link: linkOf(e), Page: e.URL(), Address: addressOf(e), Repeat: e.Repeat, Channels: listOf(d.files.channelsFor(e.Notify)),
		AlertPending: r.AlertPending && !r.Pause.holds(d.now()) || waited >= starvedAfter, ConsecutiveErrors: r.Errors, LastError: r.LastError, Problem: r.trouble(), Offline: r.offline(), Unsure: r.Doubt != 0,
		LastChecked: shown(r.LastChecked, zone), NextDue: shown(d.files.startTime(e), zone), Checking: d.schedule.Checking(e.ID),
		RetiredReason: r.Retired, RetiredAt: shown(r.RetiredAt, zone), Pausing: d.holdOn(r).shown(zone),
		Seen: r.Seen, News: r.News, Unread: r.Unread, Pending: []Pending{}, Conditions: e.Conditions(),
	}
	w.UnreadCount, w.TypedAgain = r.unreadCount(), r.Retired != "" && r.BackAt.After(r.RetiredAt) && clock.Within(clock.Day, r.BackAt, d.now())
	if waited >= overdueAfter {
		w.Checking, w.Overdue, w.OverdueSince = false, true, shown(d.now().Add(-waited), zone)
	}
	for _, m := range d.outbox.About(e.ID) {
		for _, p := range d.pending(m) {
			w.Pending, w.AlertPending = append(w.Pending, p), w.AlertPending || p.Stuck && !m.IsAlert()
		}
	}
	switch {
	case e.Problem != nil:
		w.Status, w.Problem, w.LastError, w.Offline = Invalid, e.problem(), e.problem().Error(), false
		return w
	case r.Retired != "":
		w.Status = Retired
	case hasPendingNews(d.outbox, e.ID, r):
		w.Status = Delivering
	case r.Errors > 0:
		w.Status = Failing
	default:
		w.Status = Waiting
	}
	w.Condition, w.Question = cmp.Or(w.Conditions...), e.Describe()
	return w
}

func (d *Dispatcher) pending(m *outbox.Message) (pending []Pending) {
	for _, del := range m.Deliveries {
		if del.Outstanding() {
			trouble := del.Trouble()
			if d.outbox.Held(del) > 0 {
				trouble = cmp.Or(trouble, "the channel was edited a moment ago")
			}
			pending = append(pending, Pending{
				Kind: m.Kind, Channel: del.Channel, Since: *shown(cmp.Or(del.FirstAttempt, m.ObservedAt, d.now()), d.files.zone),
				Attempts: del.Attempts, Sending: del.Sending(), Overlong: del.Overlong(), Stuck: del.Stuck() || del.Overlong(),
				Outcome: del.Last.Outcome, RC: del.Last.RC, Error: trouble, NextAttempt: shown(d.outbox.NextAttempt(del), d.files.zone),
			})
		}
	}
	return pending
}

// shown is t in whole seconds and in a zone, or nil for the zero time.
func shown(t time.Time, zone *time.Location) *time.Time {
	if t.IsZero() {
		return nil
	}
	return new(t.Truncate(time.Second).In(zone))
}
