package dispatcher

import (
	"fmt"

	"apollobar/internal/files/watch"
)

// addAll skips a draft that is there already, word for word, so that it can be asked twice.
func (d *Dispatcher) addAll(req Request) (reply Reply, err error) {
	if d.files.watchesErr != nil || req.Drafts == nil {
		return reply, d.files.watchesErr
	}
	var change watch.Change
	for _, draft := range *req.Drafts {
		if e := d.files.byID[draft.ID()]; e != nil && e.Says(draft) {
			reply.Kept = append(reply.Kept, e.ID)
			continue
		}
		if _, err := d.files.vet(draft, ""); err != nil {
			return Reply{}, fmt.Errorf("nothing was added, because of %q: %w", draft.ID(), err)
		}
		change.Add, reply.Changed = append(change.Add, draft), append(reply.Changed, draft.ID())
	}
	if req.DryRun || len(change.Add) == 0 {
		return reply, nil
	}
	if err := d.editWatches(change); err != nil {
		return Reply{}, err
	}
	for _, id := range reply.Changed {
		if e := d.files.byID[id]; e != nil {
			d.startAfresh(e)
			d.plan(e)
		}
	}
	return reply, nil
}

func (d *Dispatcher) prune(req Request) (reply Reply, err error) {
	if d.files.watchesErr != nil {
		return reply, d.files.watchesErr
	}
	for _, e := range d.files.entries {
		switch r := d.records.current(e); {
		case e.Problem != nil, r.Retired == "", req.OlderThan > 0 && d.now().Sub(r.RetiredAt) < req.OlderThan:
		case r.Unread || r.HistoryLost || len(d.outbox.About(e.ID)) > 0:
			reply.Kept = append(reply.Kept, e.ID)
		default:
			reply.Changed = append(reply.Changed, e.ID)
		}
	}
	if req.DryRun || len(reply.Changed) == 0 {
		return reply, nil
	}
	return reply, d.editWatches(watch.Change{Remove: reply.Changed})
}

// editWatches makes a change to watches.yaml. Unlike an edit by hand, it need not settle.
func (d *Dispatcher) editWatches(change watch.Change) error {
	if err := watch.Edit(d.dir.Watches(), change); err != nil {
		return err
	}
	for _, id := range change.Remove {
		d.forget(id)
		d.state.HadWatches = false // so that a list which is now empty is no fault
	}
	d.rereadWatches()
	settle := func(draft watch.Draft) {
		if e := d.files.byID[draft.ID()]; e != nil {
			e.edited = false
			d.plan(e)
		}
	}
	for _, draft := range change.Add {
		settle(draft)
	}
	for _, draft := range change.Update {
		settle(draft)
	}
	return nil
}
