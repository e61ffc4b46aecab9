package dispatcher

import (
	"cmp"
	"context"
	"errors"
	"time"

	"apollobar/internal/check"
	"apollobar/internal/files/watch"
	"apollobar/internal/problem"
	"apollobar/internal/question"
	"apollobar/internal/signin"
	"apollobar/notifiers"
)

var errNoDraft = errors.New("the request has no watch in it")

// vet refuses a draft that is bad, takes an id other than that of the entry
// that it replaces, or names a channel that cannot work.
func (f *files) vet(draft watch.Draft, replaces string) (watch.Watch, error) {
	w, err := draft.Watch(f.zone)
	if err != nil {
		return w, err
	}
	if other := f.byID[w.ID]; other != nil && w.ID != replaces && f.watchesErr == nil {
		return w, problem.Of("id", "the id %q is already used on line %d of watches.yaml", w.ID, other.Line).WithCure("choose another, or remove that watch first")
	}
	if err := f.vetChannels(w.Notify); err != nil {
		return w, problem.From(err).WithKey("notify")
	}
	return w, nil
}

func (d *Dispatcher) try(ctx context.Context, req Request) (Reply, error) {
	job, reply, err := d.trial(req)
	if err != nil {
		return Reply{}, err
	}
	done := make(chan question.Result, 1)
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(d.ctx, cancel)()
	job.Ctx, job.Done = ctx, func(result question.Result) {
		done <- result
		d.work.Done()
	}
	d.checker.Begin([]check.Job{job})
	result := <-done
	if ctx.Err() != nil {
		return Reply{}, errClosed
	}
	reply.Check = &result
	return reply, nil
}

// trial prepares the job of a Try, which Close then waits for.
func (d *Dispatcher) trial(req Request) (job check.Job, reply Reply, err error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.refresh()
	job = check.Job{Browser: d.files.config.Browser, SignIns: signin.In(d.dir), Options: question.Options{Model: d.files.model(), Trial: true}, Urgent: true}
	e, err := d.files.find(req.ID)
	switch {
	case d.ctx.Err() != nil:
		err = errClosed
	case req.Draft != nil:
		job.Watch, err = d.files.vet(*req.Draft, req.ID)
	case err == nil && e.Problem != nil:
		err = e.problem()
	case err == nil:
		job.Watch = e.Watch
	}
	if err != nil {
		return job, reply, err
	}
	if reply.Twin = d.twinOf(job.Watch, req.ID); e != nil && e.question == job.Watch.Fingerprint() {
		reply.Same, reply.Watch = true, new(d.view(e))
		job.Memory, _ = d.records.current(e).baselineFor(e, d.now()).recall(d.store.Texts) // a real check reports a loss
	}
	if req.Guess && req.Draft != nil {
		job.Guess, job.Memory.Last = true, question.Answer{}
	}
	d.work.Add(1)
	return job, reply, nil
}

// twinOf returns another watch that is asking what w does, unless the entry that w replaces did so too.
func (d *Dispatcher) twinOf(w watch.Watch, replaces string) *Watch {
	if e := d.files.byID[replaces]; e != nil && e.Repeats(w.Question) {
		return nil
	}
	for _, e := range d.files.entries {
		if e.Problem == nil && e.Repeats(w.Question) && d.records.current(e).Retired == "" {
			return new(d.view(e))
		}
	}
	return nil
}

// write adds or corrects an entry.
func (d *Dispatcher) write(req Request) (reply Reply, err error) {
	if req.Draft == nil {
		return reply, errNoDraft
	}
	// A dispatcher may have died between saving the file and saving the state.
	e := d.files.byID[req.Draft.ID()]
	written := req.Resent && e != nil && e.Says(*req.Draft)
	if !written {
		if reply.Twin, err = d.writeEntry(req); err != nil {
			return reply, err
		}
	}
	if e, err = d.files.find(req.Draft.ID()); err != nil {
		return reply, err
	}
	if !req.NotYetAt.IsZero() {
		d.armIfUntrue(e, req.NotYetAt)
	}
	if r := d.records.get(e.ID); req.Action == Add && (!written || r == nil || r.BackAt.After(r.LastChecked)) {
		d.startAfresh(e)
		if req.Memory != nil && req.Memory.Last.Value != nil {
			// So that the first news can say what the number was.
			d.records.adopt(e).noteReading(d.now(), *req.Memory.Last.Value, req.Memory.Likeness.Currency)
		}
	}
	if req.Memory != nil && e.Remembers() && d.records.current(e).baselineFor(e, d.now()).Text == "" {
		d.records.remember(e, d.records.adopt(e), *req.Memory, true)
	} else if req.Memory != nil && d.records.current(e).Memory.Likeness == (question.Likeness{}) {
		d.records.adopt(e).Memory.Likeness = req.Memory.Likeness
	}
	if req.Untold != nil {
		d.recordNews(e, d.records.adopt(e), notifiers.Resolved, req.Untold)
	}
	return reply, nil
}

func (d *Dispatcher) writeEntry(req Request) (twin *Watch, err error) {
	w, err := d.files.vet(*req.Draft, req.ID)
	if err = cmp.Or(d.files.watchesErr, err); err != nil {
		return nil, err
	}
	switch twin = d.twinOf(w, req.ID); {
	case req.Unique && twin != nil:
		return twin, problem.Errorf("twin", "%s already asks this; change the question, or use that watch", twin.ID)
	case req.Action == Add:
		return twin, d.editWatches(watch.Change{Add: []watch.Draft{*req.Draft}})
	}
	return twin, d.editWatches(watch.Change{Update: map[string]watch.Draft{req.ID: *req.Draft}})
}

// armIfUntrue makes a watch wait again, unless it has been checked since the Try that found it untrue.
func (d *Dispatcher) armIfUntrue(e *entry, tried time.Time) {
	r, now := d.records.current(e), d.now()
	switch {
	case e.Problem != nil, r.LastChecked.After(tried) && !r.LastChecked.After(now):
	case !d.armed(e, r) && (e.Until.IsZero() || now.Before(e.Until)):
		unread := r.Unread
		d.records.revive(e)
		d.records.get(e.ID).Unread = unread
	case r.WasTrue:
		d.records.adopt(e).WasTrue = false
		d.changes.Soon()
	}
}

// startAfresh makes an added watch a new one, unless a deleted one with its id has news on the way.
func (d *Dispatcher) startAfresh(e *entry) {
	if r := d.records.adopt(e); !hasPendingNews(d.outbox, e.ID, r) && (r.Generation > 1 || !r.LastChecked.IsZero() || r.Retired != "") {
		d.records.clearErrors(e.ID)
		*r = record{history: history{TopGeneration: r.nextGeneration() - 1}}
		r.arm(e)
	}
	d.records.get(e.ID).pausing = pausing{}
	d.records.event(e.ID, "added", e.Describe())
	d.changes.Routine()
}

func (d *Dispatcher) remove(req Request) error {
	e, err := d.files.find(req.ID)
	switch {
	case err == nil && req.Resent && e.Anonymous: // another may have taken its line
		return errors.New("the agent stopped meanwhile, so the entry may have been removed; look at `apollo-watch list`")
	case err == nil:
		return d.editWatches(watch.Change{Remove: []string{e.ID}})
	case d.files.watchesErr != nil || d.records.get(req.ID) == nil && !req.Resent:
		return err
	}
	d.forget(req.ID) // the entry was deleted by hand, or by a dispatcher that then died
	return nil
}
