package dispatcher

import (
	"time"

	"apollobar/internal/files/watch"
	"apollobar/internal/problem"
	"apollobar/internal/system/clock"
)

// pause is a time without scheduled checks, of one watch or of all. It is kept
// once it is over, since no check was missed before its end.
type pause struct {
	From time.Time `json:"from"`
	// Until is zero if it lasts until it is resumed.
	Until time.Time `json:"until,omitzero"`
	// Over keeps a clock that is set back from starting it again.
	Over bool `json:"over,omitempty"`
}

// pausing is a watch's part in the pauses. It outlives an edit, and ends with retirement.
type pausing struct {
	Pause *pause `json:"pause,omitempty"`
	// Spared says that it was resumed during the latest pause of all.
	Spared bool `json:"spared,omitempty"`
}

func (p *pause) holds(now time.Time) bool {
	return p != nil && !p.Over && (p.Until.IsZero() || now.Before(p.Until))
}

func endedAt(now time.Time) *pause { return &pause{From: now, Until: now, Over: true} }

// hold is what pauses come to for a watch.
type hold struct {
	paused bool
	// end is zero if it has none yet, or there has been no pause.
	end time.Time
}

func holdOf(now time.Time, pauses ...*pause) (h hold) {
	for _, p := range pauses {
		switch {
		case p == nil:
		case !p.holds(now):
			h.end = clock.Latest(h.end, clock.Earliest(p.Until, now))
		case p.Until.IsZero():
			return hold{paused: true}
		default:
			h = hold{paused: true, end: clock.Latest(h.end, p.Until)}
		}
	}
	return h
}

// holdOn joins a watch's own pause to that of all: it waits for the later of them.
func (d *Dispatcher) holdOn(r *record) hold {
	switch {
	case r.Retired != "":
		return hold{}
	case r.Spared:
		return holdOf(d.now(), r.Pause)
	}
	return holdOf(d.now(), r.Pause, d.state.Pause)
}

// delay moves a due time to the end of the hold. The zero time is never.
func (h hold) delay(due time.Time) time.Time {
	if h.paused && h.end.IsZero() {
		return time.Time{}
	}
	return clock.Latest(due, h.end)
}

func (h hold) shown(zone *time.Location) Pausing {
	if !h.paused {
		return Pausing{}
	}
	return Pausing{Paused: true, PausedUntil: shown(h.end, zone)}
}

// newPause takes its end as a person types it, or "" for none.
func (d *Dispatcher) newPause(until string) (*pause, error) {
	const cure = `give a time to come, such as 2h, tomorrow, "friday 9am" or 2027-03-14`
	now := d.now().In(d.files.zone)
	p := &pause{From: now.Truncate(time.Second)}
	if until == "" {
		return p, nil
	}
	var mistake *problem.Problem
	if p.Until, mistake = watch.Moment(until, now); mistake != nil {
		return nil, problem.New(problem.Invalid, "%s", mistake.Cause).WithCure(cure)
	}
	if !p.holds(now) {
		return nil, problem.New(problem.Invalid, "the pause would be over already, since %s", p.Until.Format(momentLayout)).WithCure(cure)
	}
	return p, nil
}

func (p *pause) inWords() string {
	if p.Until.IsZero() {
		return "until it is resumed"
	}
	return "until " + p.Until.Format(momentLayout)
}

func (d *Dispatcher) pauseOne(e *entry, until string) (Reply, error) {
	p, err := d.newPause(until)
	if err != nil || d.records.current(e).Retired != "" {
		return Reply{Unchanged: true}, err
	}
	d.records.adopt(e).Pause = p
	d.records.event(e.ID, "paused", p.inWords())
	d.pausesChanged()
	return Reply{}, nil
}

// resumeOne also takes the watch out of a pause of all, which goes on for the others.
func (d *Dispatcher) resumeOne(e *entry) Reply {
	if !d.holdOn(d.records.current(e)).paused {
		return Reply{Unchanged: true}
	}
	d.release(e)
	d.pausesChanged()
	return Reply{OfAll: d.pauseOfAll()}
}

func (d *Dispatcher) release(e *entry) {
	d.records.adopt(e).pausing = pausing{Pause: endedAt(d.now()), Spared: d.state.Pause.holds(d.now())}
	d.records.event(e.ID, "resumed", "it is checked again")
}

func (d *Dispatcher) pauseOfAll() Pausing {
	return holdOf(d.now(), d.state.Pause).shown(d.files.zone)
}

func (d *Dispatcher) pauseAll(until string) (Reply, error) {
	p, err := d.newPause(until)
	if err != nil {
		return Reply{}, err
	}
	d.state.Pause = p
	for _, r := range d.state.Watches {
		r.Spared = false
	}
	d.log.Info("all paused", "detail", p.inWords())
	d.pausesChanged()
	return Reply{OfAll: d.pauseOfAll()}, nil
}

// resumeAll undoes a pause of all, and no more. If there is none, it resumes each watch.
func (d *Dispatcher) resumeAll() (reply Reply) {
	now := d.now()
	ofAll := d.state.Pause.holds(now)
	if ofAll {
		d.state.Pause = endedAt(now)
		d.log.Info("all resumed")
	}
	for _, e := range d.files.entries {
		switch {
		case !d.holdOn(d.records.current(e)).paused:
		case ofAll:
			reply.Kept = append(reply.Kept, e.ID)
		default:
			d.release(e)
			reply.Changed = append(reply.Changed, e.ID)
		}
	}
	if reply.Unchanged = !ofAll && len(reply.Changed) == 0; !reply.Unchanged {
		d.pausesChanged()
	}
	return reply
}

// pausesChanged lets a check that has begun finish, since it may have news.
func (d *Dispatcher) pausesChanged() {
	d.plan(d.files.entries...)
	for _, e := range d.files.entries {
		if e.hold.paused {
			d.schedule.CallOff(e.ID)
		}
	}
	d.pausesStand = 0
	d.changes.Soon()
	d.requestStep()
}

// followPauses keeps the pauses up with the clock, and returns how long until the next ends.
func (d *Dispatcher) followPauses() time.Duration {
	now := d.now()
	if clock.Within(d.pausesStand, d.pausesSeenAt, now) {
		return d.pausesStand - now.Sub(d.pausesSeenAt)
	}
	changed := d.state.Pause.follow(now)
	next := d.state.Pause.left(now)
	for _, r := range d.state.Watches {
		changed = r.Pause.follow(now) || changed
		next = min(next, r.Pause.left(now))
		if r.Pause != nil && r.Pause.Over && r.LastChecked.After(r.Pause.Until) {
			r.Pause = nil
		}
	}
	if changed {
		d.pausesChanged()
	}
	d.pausesSeenAt, d.pausesStand = now, next
	return next
}

// follow reports whether p has changed. A clock that is set back leaves it no more than its whole length to go.
func (p *pause) follow(now time.Time) bool {
	switch {
	case p.left(now) <= 0:
		p.Over = true
	case p.left(now) != clock.Forever && p.From.After(now.Add(clock.Tolerance)):
		p.From, p.Until = now, now.Add(p.Until.Sub(p.From))
	default:
		return false
	}
	return true
}

// left is how long until p ends by itself.
func (p *pause) left(now time.Time) time.Duration {
	if p == nil || p.Over {
		return clock.Forever
	}
	return clock.Until(p.Until, now)
}
