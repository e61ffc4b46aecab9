package dispatcher

import (
	"slices"
	"time"

	"apollobar/internal/system/clock"
)

// followDeletions notes the entries that have been deleted by hand, and those that are back.
func (d *Dispatcher) followDeletions() {
	now := d.now()
	// An entry whose id cannot be read may be any of them.
	sure := d.files.still(now) && !slices.ContainsFunc(d.files.entries, func(e *entry) bool { return e.Anonymous })
	for id, r := range d.state.Watches {
		switch there := d.files.byID[id] != nil; {
		case d.deletedForGood(id, r):
			d.forget(id)
		case there && !r.DeletedAt.IsZero():
			r.DeletedAt, r.BackAt = time.Time{}, now
			d.changes.Soon()
		case !there && r.DeletedAt.IsZero() && sure:
			r.DeletedAt = now
			d.changes.Soon()
		}
	}
}

// deletedForGood reports that the day for an undo is over. One that still watched
// keeps its baseline, so that no change is missed while its entry is commented out.
func (d *Dispatcher) deletedForGood(id string, r *record) bool {
	return !r.DeletedAt.IsZero() && r.Retired != "" && len(d.outbox.NewsOf(id)) == 0 &&
		d.now().Sub(clock.Latest(r.DeletedAt, r.RetiredAt)) >= clock.Day
}

// followNewIDs hands a watch whose entry has gone while its news waits, or while it is paused, to a
// new entry with the same question, which would otherwise tell that news again, or be checked.
func (d *Dispatcher) followNewIDs() {
	left := map[string]string{} // ids by their questions
	for id, r := range d.state.Watches {
		if d.files.byID[id] == nil && r.Pause.holds(d.now()) && (r.DeletedAt.IsZero() || clock.Within(clock.Day, r.DeletedAt, d.now())) {
			left[r.Question] = id
		}
	}
	for _, m := range d.outbox.Messages() {
		if r := d.records.get(m.Watch); r != nil && d.files.byID[m.Watch] == nil && isNewsOf(m, m.Watch, r) {
			left[r.Question] = m.Watch
		}
	}
	for _, e := range d.files.entries {
		old, ok := left[e.question]
		if r := d.records.get(e.ID); !ok || e.Problem != nil || r != nil && r.Question != "" && r.DeletedAt.IsZero() || len(d.outbox.NewsOf(e.ID)) > 0 {
			continue
		}
		delete(left, e.question)
		d.records.clearErrors(old)
		d.forget(e.ID) // its id has been only that of an invalid entry, or of a deleted one
		d.state.Watches[e.ID] = d.records.get(old)
		delete(d.state.Watches, old)
		d.outbox.RenameWatch(old, e.ID)
		d.records.event(e.ID, "edited", "its id was "+old)
	}
}
