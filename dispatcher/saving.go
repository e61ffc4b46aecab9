package dispatcher

import (
	"maps"
	"slices"
	"time"

	"apollobar/dispatcher/internal/outbox"
	"apollobar/dispatcher/internal/schedule"
	"apollobar/dispatcher/internal/store"
	"apollobar/internal/problem"
	"apollobar/internal/sender"
	"apollobar/internal/system/clock"
	"apollobar/notifiers"
)

// resume reads the state and takes up what it says is unfinished, before any check can run.
func (d *Dispatcher) resume() {
	loaded, restored, leftovers, err := d.loadState()
	if d.halted = err; loaded == nil {
		loaded = newState()
	}
	if loaded.Version < stateVersion {
		loaded.upgrade(d.store.Texts)
		d.changes.Now()
	}
	d.channelEdits = channelEdits{}
	d.state, d.schedule = loaded, schedule.New(d.now)
	d.outbox = outbox.New(&loaded.Stored, d.changes, d.now, d.agent)
	d.records = &records{
		stored: &loaded.storedRecords, changes: d.changes, texts: d.store.Texts, outbox: d.outbox, log: d.log, now: d.now,
		doubted: map[string]bool{}, awaitingModel: map[string]bool{},
	}
	d.faults = &faults{stored: &loaded.storedFaults, changes: d.changes, outbox: d.outbox, log: d.log, reported: d.faults.reported}
	d.files = &files{dir: d.dir, agent: d.agent, stored: &loaded.storedFiles, changes: d.changes}
	if restored != "" {
		d.faults.noteRestored(restored, d.now())
	}
	for _, id := range slices.Sorted(maps.Keys(loaded.Watches)) {
		if loaded.Watches[id].OfModel {
			d.records.awaitingModel[id] = true
		}
		// A reader without the lock may just have been overtaken by a save.
		if err := loaded.Watches[id].unpack(d.store.History); err != nil && d.lock != nil {
			loaded.Watches[id].HistoryLost = true
			d.reportLoss(id, "the watch's history was lost: "+err.Error())
		}
	}
	d.readFiles()
	if d.halted == nil && d.lock != nil {
		d.resumeSends(leftovers)
	}
}

// loadState also lists the receipts. restored is in words, if the mirror had to stand in. An error halts all work.
func (d *Dispatcher) loadState() (loaded *state, restored string, leftovers []sender.Receipt, err error) {
	loaded, damage, err := store.Load(d.store, decodeState)
	if err != nil {
		return nil, "", nil, err
	}
	if leftovers, err = d.senders.Leftovers(); err != nil {
		return nil, "", nil, problem.New(StateFault, "cannot read the receipts (%v), so nothing is checked or sent", err).WithCure("make %s readable", d.dir.Receipts())
	}
	switch {
	case damage == nil:
	case d.lock == nil:
		restored = store.Describe(damage)
	default:
		if restored, err = d.store.SetAside(damage, d.now()); err != nil {
			return nil, "", nil, err
		}
	}
	return loaded, restored, leftovers, nil
}

// commit saves whatever has changed.
func (d *Dispatcher) commit() error {
	if !d.changes.Unsaved() {
		return nil
	}
	defer d.requestStep()
	failedBefore := d.changes.Err() != nil
	err := d.changes.Save(func() error {
		if err := d.lock.stillHeld(); err != nil {
			return err
		}
		now := d.now()
		for id, r := range d.state.Watches {
			if r.dropStale(now); d.deletedForGood(id, r) {
				delete(d.state.Watches, id)
			}
		}
		d.state.dropOldRequests(now)
		if err := d.state.save(d.store); err != nil {
			return problem.New(savingFault, "cannot save watches_state.json (%v)%s", err, d.whileUnsaved()).
				WithCure("free some disk space or make %s writable", d.dir)
		}
		return nil
	})
	if err != nil {
		if !failedBefore {
			d.log.Error("cannot save the state", "error", err)
		}
		return err
	}
	for _, receipt := range d.spent {
		d.senders.Discard(receipt)
	}
	d.spent = nil
	return nil
}

// whileUnsaved is what comes of a save that fails. Only an agent lives to try again.
func (d *Dispatcher) whileUnsaved() string {
	if d.agent {
		return ", so news waits"
	}
	return ", so what was just found is not recorded"
}

// alertUnrecorded is the one exception to recording first, since it says that
// nothing can be recorded. It is the agent's alone: a tick could not remember
// having sent it, and reports the trouble by its exit code instead.
func (d *Dispatcher) alertUnrecorded(err error) {
	const retryAfter = 10 * time.Minute
	now := d.now()
	if err == nil || !d.agent || clock.Within(clock.Day, now, d.quietUntil.Add(-1)) {
		return
	}
	d.quietUntil = now.Add(clock.Day)
	m := notifiers.Message{Key: outbox.NewKey(), Kind: notifiers.Alert, Title: outbox.FaultTitle, Body: err.Error()}
	channels := slices.Concat(d.files.config.Notify, d.files.config.Fallback)
	d.work.Go(func() {
		for _, channel := range channels {
			if d.ctx.Err() != nil || d.sendUnrecorded(channel, m).Outcome != notifiers.Failed {
				return
			}
		}
		d.mu.Lock()
		defer d.mu.Unlock()
		d.quietUntil = now.Add(retryAfter)
	})
}
