package dispatcher

import (
	"slices"
	"sync/atomic"
	"time"

	"apollobar/dispatcher/internal/outbox"
	"apollobar/dispatcher/internal/schedule"
	"apollobar/internal/check"
	"apollobar/internal/question"
	"apollobar/internal/signin"
	"apollobar/internal/system/clock"
	"apollobar/notifiers"
)

// armed reports whether e is still to be checked. It is not once its last
// message is in the outbox, which is how markers come before any re-check.
func (d *Dispatcher) armed(e *entry, r *record) bool {
	return r.Retired == "" && !slices.ContainsFunc(d.outbox.About(e.ID), func(m *outbox.Message) bool {
		return isNewsOf(m, e.ID, r) && d.isFinal(m, r)
	})
}

// plan works out when each of the entries is due.
func (d *Dispatcher) plan(entries ...*entry) {
	now := d.now()
	for _, e := range entries {
		if e == nil {
			continue
		}
		r := d.records.current(e)
		if e.due, e.hold = (time.Time{}), d.holdOn(r); d.armed(e, r) {
			e.due = e.hold.delay(dueTime(e, r, now))
		}
		d.schedule.Plan(e.ID, d.files.startTime(e))
	}
}

// askForDueChecks returns how long until the next is due.
func (d *Dispatcher) askForDueChecks() time.Duration {
	if d.schedule.Woke() {
		d.files.clockJumped(d.now())
		d.plan(d.files.entries...)
		d.noteGap()
	}
	return d.schedule.AskDue()
}

func (d *Dispatcher) noteGap() {
	if gap := openGap(d.files.entries, d.state.LastCheck, d.now()); gap != nil {
		d.state.Gap = gap
		d.log.Info("nothing ran", "from", gap.From, "to", gap.To)
		d.changes.Routine()
	}
}

// startChecks hands the checks over as one batch, so that watches can share a fetch.
func (d *Dispatcher) startChecks() {
	var jobs []check.Job
	for _, c := range d.schedule.Take() {
		d.unannounced = true
		switch e := d.files.byID[c.ID]; {
		case c.Abandoned || !d.armed(e, d.records.current(e)), !c.Urgent && d.holdOn(d.records.current(e)).paused:
			d.endCheck(c, nil)
		case e.Problem != nil:
			d.endCheck(c, &question.Result{Failure: &question.Failure{Problem: e.problem()}})
		default:
			jobs = append(jobs, d.job(e, c))
		}
	}
	if len(jobs) > 0 {
		d.checker.Begin(jobs)
	}
}

func (d *Dispatcher) job(e *entry, c *schedule.Check) check.Job {
	from := d.records.current(e).baselineFor(e, d.now())
	job := check.Job{Ctx: c.Context(d.ctx), Watch: e.Watch, Memory: from.Memory, Browser: d.files.config.Browser, SignIns: signin.In(d.dir), Urgent: c.Urgent}
	job.Model = d.files.model()
	var lost atomic.Bool
	if from.Text != "" {
		if !d.store.Texts.Has(from.Text) {
			job.Memory.Last = question.Answer{} // so that the page is judged, and the loss found
		}
		job.Recall = func() question.Baseline {
			memory, err := from.recall(d.store.Texts)
			if lost.Store(err != nil); err != nil {
				return memory.Baseline.Lost()
			}
			return memory.Baseline
		}
	}
	job.Started = func() {
		d.mu.Lock()
		defer d.mu.Unlock()
		if d.schedule.Waited(c.ID) >= overdueAfter {
			d.requestStep()
		}
		d.schedule.Begin(c)
	}
	d.work.Add(1)
	job.Done = func(result question.Result) {
		defer d.work.Done()
		d.mu.Lock()
		defer d.mu.Unlock()
		d.checked(c, result, lost.Load())
	}
	return job
}

func (d *Dispatcher) checked(c *schedule.Check, result question.Result, textLost bool) {
	if result.Met {
		d.readFiles() // an edit that nobody has noticed yet drops the result too
	}
	switch again := d.schedule.Returned(c); {
	case again && d.ctx.Err() == nil:
		d.requestStep()
	case c.Abandoned || d.ctx.Err() != nil:
		d.endCheck(c, nil)
	default:
		if textLost {
			d.judgedWithoutBaseline(d.files.byID[c.ID], &result)
		}
		d.endCheck(c, &result)
	}
}

func (d *Dispatcher) endCheck(c *schedule.Check, result *question.Result) {
	d.schedule.End(c, result)
	e := d.files.byID[c.ID]
	if result != nil {
		d.conclude(e, c.Began.Wall, result)
	}
	d.plan(e)
	d.requestStep()
}

func (d *Dispatcher) conclude(e *entry, began time.Time, result *question.Result) {
	r := d.records.adopt(e)
	awakeSince := clock.Latest(r.LastChecked, d.schedule.WokeAt())
	r.LastChecked, r.DueNow = began, false
	d.state.LastCheck = d.now()
	d.changes.Routine()
	if result.Answered != "" {
		defer func() { d.plan(d.records.noteAnswer(result.Answered, d.files.byID)...) }()
	}
	if result.Failure != nil {
		if d.records.noteFailure(e, r, *result.Failure, awakeSince); result.Failure.Doubt != 0 {
			d.tellOfDoubt(e, r, result)
		}
		if result.NewBaseline {
			if d.records.remember(e, r, result.Memory, true); e.AsksModel() {
				r.backOffModel()
			}
		}
		return
	}
	if r.Errors > 0 {
		d.records.event(e.ID, "recovered", "the check works again")
		d.changes.Soon()
	}
	modelIsBack := r.OfModel && result.NewBaseline // otherwise it was not called
	if d.records.clearErrors(e.ID); modelIsBack {
		d.plan(d.records.askModelAgain(d.files.byID)...)
	}
	if result.Met && e.Is(question.Threshold) {
		result.Evidence += formerValue(r, result)
	}
	d.records.noteSighting(e, r, result)

	alreadyTold := result.Met && r.WasTrue
	if wasTrue := result.Met && !e.Is(question.Compares); wasTrue != r.WasTrue {
		r.WasTrue = wasTrue
		d.changes.Soon()
	}
	switch {
	case result.Met && !alreadyTold:
		d.recordNews(e, r, notifiers.Resolved, result)
	case alreadyTold && !e.Repeat && d.files.settled(e, d.now()): // `repeat` was taken off after the message
		d.records.retire(e.ID, r.Generation, Resolved)
	}
	if lastCheck := !e.Until.IsZero() && !r.LastChecked.Before(e.Until); lastCheck && (e.Repeat || !result.Met) {
		r.ExpiredAt = deadline(e)
		d.recordNews(e, r, notifiers.Expired, result)
	}
}
