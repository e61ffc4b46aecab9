package dispatcher

import (
	"context"
	"errors"
	"fmt"

	"apollobar/internal/check"
	"apollobar/internal/watch"
)

var errNoDraft = errors.New("the request has no watch in it")

// vet refuses a draft that is bad, takes an id other than that of the entry
// that it replaces, or names a channel that cannot work.
func (d *Dispatcher) vet(draft watch.Draft, replaces string) (watch.Watch, error) {
	w, err := draft.Watch(d.zone)
	if err != nil {
		return w, err
	}
	if other := d.byID[w.ID]; other != nil && w.ID != replaces && d.watchesErr == nil {
		return w, &watch.Problem{Key: "id", Cause: fmt.Sprintf(
			"the id %q is already used on line %d of watches.yaml; choose another, or remove that watch first", w.ID, other.Line)}
	}
	if err := d.vetChannels(w.Notify); err != nil {
		return w, &watch.Problem{Key: "notify", Cause: err.Error()}
	}
	return w, nil
}

func (d *Dispatcher) try(ctx context.Context, req Request) (Reply, error) {
	job, err := d.trial(req)
	if err != nil {
		return Reply{}, err
	}
	done := make(chan check.Result, 1)
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(d.ctx, cancel)()
	job.Ctx, job.Done = ctx, func(result check.Result) {
		done <- result
		d.work.Done()
	}
	d.checker.Begin([]check.Job{job})
	result := <-done
	if ctx.Err() != nil {
		return Reply{}, errClosed
	}
	return Reply{Check: &result}, nil
}

// trial prepares the job of a Try, which Close then waits for.
func (d *Dispatcher) trial(req Request) (check.Job, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.refresh()
	job := check.Job{Browser: d.config.Browser}
	e, err := d.find(req.ID)
	switch {
	case d.ctx.Err() != nil:
		err = errClosed
	case req.Draft != nil:
		job.Watch, err = d.vet(*req.Draft, req.ID)
	case err == nil && e.Problem != nil:
		err = errors.New(invalidText(e))
	case err == nil:
		job.Watch = e.Watch
	}
	if err != nil {
		return job, err
	}
	if e != nil && e.question == job.Watch.Fingerprint() {
		job.Memory = d.current(e).Memory
	}
	d.work.Add(1)
	return job, nil
}

// write adds or corrects an entry. Unlike an edit by hand, it need not settle.
func (d *Dispatcher) write(req Request) error {
	if req.Draft == nil {
		return errNoDraft
	}
	if d.watchesErr != nil {
		return d.watchesErr
	}
	w, err := d.vet(*req.Draft, req.ID)
	switch {
	case err != nil:
	case req.Action == Add:
		err = watch.Append(d.dir.Watches(), *req.Draft)
	default:
		err = watch.Update(d.dir.Watches(), req.ID, *req.Draft)
	}
	if err != nil {
		return err
	}
	d.rereadWatches()
	e, err := d.find(w.ID)
	if err != nil {
		return err
	}
	e.edited = false
	if req.Action == Add {
		d.startAfresh(e, req.Memory)
	}
	return nil
}

// startAfresh arms an added watch, even if a deleted one left its id retired.
func (d *Dispatcher) startAfresh(e *entry, memory *check.Memory) {
	r := d.state.Watches[e.ID]
	if r == nil {
		r = d.adopt(e)
	} else if !d.hasPendingNews(e.ID, r) || r.supersededBy(e) {
		r.arm(e)
	}
	if memory != nil && e.Condition.Kind.HasBaseline() {
		r.Memory = *memory
	}
	d.event(e.ID, r, "added", e.Describe())
	d.changed()
}

func (d *Dispatcher) remove(id string) error {
	if _, err := d.find(id); err != nil {
		if d.watchesErr != nil || d.state.Watches[id] == nil {
			return err
		}
		d.forget(id) // the entry was deleted by hand
		return nil
	}
	if err := watch.Remove(d.dir.Watches(), id); err != nil {
		return err
	}
	d.forget(id)
	d.rereadWatches()
	return nil
}
