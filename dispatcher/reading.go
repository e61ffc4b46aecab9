package dispatcher

import (
	"time"

	"apollobar/dispatcher/internal/store"
)

// Refresh reads the files again if they have changed, for a caller that saw them saved.
func (d *Dispatcher) Refresh() {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.refresh()
}

// refresh reads whatever changed on disk, looks at the lock, and tries a halted state again.
func (d *Dispatcher) refresh() {
	if d.lock != nil && d.lock.justLost() {
		close(d.lost)
		d.requestStep()
	}
	if d.halted != nil && d.agent && d.ctx.Err() == nil {
		if _, _, err := store.Load(d.store, decodeState); err == nil {
			d.resume()
			return
		}
	}
	d.readFiles()
}

// rereadWatches does not rely on the stamp, which can miss two writes in one tick of the disk's clock.
func (d *Dispatcher) rereadWatches() {
	d.files.watchesStamp = stamp{}
	d.refresh()
}

// readFiles acts on whatever has changed in the two files, or has now settled.
func (d *Dispatcher) readFiles() {
	now, before := d.now(), d.files.byID
	settled := d.files.settle(now)
	newWatches, newConfig := d.files.read(now, func() bool {
		for id, r := range d.state.Watches {
			if r.Retired == "" && (before == nil || before[id] != nil) {
				return true
			}
		}
		return false
	})
	if !d.files.settle(now) && !settled && !newWatches && !newConfig {
		return
	}
	if newWatches && d.files.watchesErr == nil {
		d.followEdits(before)
	}
	if d.files.watchesErr == nil {
		d.followDeletions()
	}
	if newConfig && d.agent {
		d.holdEditedChannels()
	}
	d.route()
	if newConfig && before != nil {
		d.outbox.RetryAt(d.files.stillAt)
		d.askModelOnceSettled()
	}
	for _, e := range d.files.entries {
		if d.putOff(e) && d.files.settled(e, now) {
			d.records.adopt(e) // the state must know that it waits, should the file be emptied before its first check
		}
	}
	d.plan(d.files.entries...)
	d.requestStep()
}

// putOff reports that e is valid, but waits for its `after` or for a pause to end.
func (d *Dispatcher) putOff(e *entry) bool {
	return e.Problem == nil && (e.After.After(d.now()) || d.holdOn(d.records.current(e)).paused)
}

func (d *Dispatcher) followEdits(before map[string]*entry) {
	for id, old := range before {
		if e := d.files.byID[id]; e == nil || e.Digest != old.Digest {
			d.schedule.Abandon(id)
			d.schedule.Plan(id, time.Time{})
		}
	}
	d.followNewIDs()
	for id, r := range d.state.Watches {
		e := d.files.byID[id]
		if e != nil && len(r.Former) > 0 && d.records.current(e).Generation < r.nextGeneration() {
			r = d.records.adopt(e) // an undo is written down at once, since a retired question is never acted on
		}
		switch {
		case e == nil && r.Anonymous:
			d.forget(id)
		case e != nil && r.Invalid && d.putOff(e):
			d.records.clearErrors(id) // it is mended, and the check that would show it may be months away
			d.changes.Soon()
		}
	}
}
