package outbox

import (
	"slices"
	"time"

	"apollobar/notifiers"
)

// Move sends what waits for one channel to another.
type Move struct {
	To string `json:"to"`
	// Renamed says that the two are one channel, so that all that is known of it still holds.
	Renamed bool `json:"renamed,omitempty"`
}

// Move marks all that waits for a channel, and returns the messages, for FollowMoves.
func (o *Outbox) Move(from string, move Move) (moved []*Message) {
	for i := range o.stored.Alerts {
		o.stored.Alerts[i].Notify = Renamed(o.stored.Alerts[i].Notify, from, move.To)
	}
	if q := o.queues[from]; q != nil && move.Renamed {
		*o.queue(move.To).Health = *q.Health
	}
	for _, m := range o.stored.Messages {
		waits := false
		for _, d := range m.Deliveries {
			switch {
			case d.Channel == from && d.Move == nil && (d.Outstanding() || move.Renamed):
				d.Move = &move
			case d.Move != nil && d.Move.To == from:
				d.Move = &Move{To: move.To, Renamed: move.Renamed && d.Move.Renamed}
			default:
				continue
			}
			waits = true
		}
		if waits {
			moved = append(moved, m)
		}
	}
	o.changes.Soon()
	return moved
}

// Renamed is a list of channels with one name put for another, and none twice.
func Renamed(channels []string, from, to string) (renamed []string) {
	for _, name := range channels {
		if name == from {
			name = to
		}
		if !slices.Contains(renamed, name) {
			renamed = append(renamed, name)
		}
	}
	return renamed
}

// FollowMoves carries out those of m, but for one that waits for the end of an attempt.
func (o *Outbox) FollowMoves(m *Message) {
	for _, d := range slices.Clone(m.Deliveries) {
		if d.Move == nil || d.Sending() || m.dropped {
			continue
		}
		move := *d.Move
		d.Move = nil
		if o.changes.Soon(); move.To == d.Channel {
			continue
		}
		there := slices.ContainsFunc(m.Deliveries, func(other *Delivery) bool { return other.Channel == move.To })
		if !d.Outstanding() {
			if move.Renamed && !there {
				d.Channel = move.To
			}
			continue
		}
		d.lane.remove(d)
		if there {
			m.Deliveries = without(m.Deliveries, d)
			continue
		}
		if !move.Renamed {
			// It starts afresh, with one try at least, and with the label if it may have arrived.
			*d = Delivery{Elsewhere: d.Elsewhere + d.Attempts, Unknowns: min(d.Unknowns, MostUnknowns-1)}
		}
		if d.Last.Outcome == notifiers.Failed {
			d.LastAttempt = time.Time{} // the old name may have been the cause
		}
		d.Channel, d.Known, d.asked = move.To, true, IfDue
		o.enqueue(m, d)
	}
}

// behindMove reports that older news of d's watch may yet join its lane.
func (o *Outbox) behindMove(d *Delivery) bool {
	for _, m := range o.byWatch[d.message.Watch] {
		if m == d.message {
			break
		}
		if slices.ContainsFunc(m.Deliveries, func(older *Delivery) bool { return older.Move != nil && older.Move.To == d.Channel }) {
			return true
		}
	}
	return false
}

// RenameWatch gives the news of a watch to an id that has none.
func (o *Outbox) RenameWatch(from, to string) {
	for _, m := range o.NewsOf(from) {
		o.unindex(m)
		m.Watch = to
		o.index(m)
	}
	for _, q := range o.queues {
		if l := q.byName[from]; l != nil {
			delete(q.byName, from)
			if other := q.byName[to]; other != nil { // it has only an attempt at a message that was dropped
				other.name = " " + NewKey()
				q.byName[other.name] = other
			}
			l.name, q.byName[to] = to, l
		}
	}
	o.changes.Soon()
}
