package check

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"apollobar/internal/question"
	"apollobar/internal/source/body"
	"apollobar/internal/source/fetch"
)

// A group is the jobs that wait for one look at a source. Each has its own
// context and timeout, and the work stops when the last one leaves.
type group struct {
	plan     question.Plan
	progress fetch.Progress
	// revealed is set for a question that names secrets.
	revealed atomic.Pointer[revealed]

	mu      sync.Mutex
	waiters []*waiter
	// stop ends the work, once that has started.
	stop context.CancelCauseFunc
	// elapsed is how long the source has had.
	elapsed func() time.Duration
}

type waiter struct {
	Job
	unwatch func() bool
	timer   *time.Timer
	// last is the watch's last answer, where that is still good.
	last question.Answer
	// stored is the baseline as it was loaded, if it was.
	stored *question.Baseline
	// timeLeft is what remained of the timeout when the source had replied.
	timeLeft time.Duration
	// left says that it was answered without waiting for the source.
	left bool
}

// groupsOf puts together the jobs that one look can serve.
func groupsOf(jobs []Job) []*group {
	type request struct {
		question.Plan
		browser string
	}
	groups := make([]*group, 0, len(jobs))
	byRequest := map[request]*group{}
	for _, job := range jobs {
		key := request{job.Watch.Plan(), job.Browser}
		g := byRequest[key]
		if g == nil {
			g = &group{plan: key.Plan}
			groups = append(groups, g)
			if key.Share != "" {
				byRequest[key] = g
			}
		}
		g.waiters = append(g.waiters, &waiter{Job: job})
	}
	return groups
}

func (g *group) watchForCancellation() {
	g.mu.Lock()
	defer g.mu.Unlock()
	for _, w := range g.waiters {
		w.unwatch = context.AfterFunc(w.Ctx, func() { g.leave(w, errCancelled) })
	}
}

// start begins the timeouts, which stand still while the body waits for memory,
// and returns the waiters. stop is called if all leave.
func (g *group) start(stop context.CancelCauseFunc, buffer *body.Buffer) []*waiter {
	g.mu.Lock()
	defer g.mu.Unlock()
	began := time.Now()
	g.stop, g.elapsed = stop, func() time.Duration { return time.Since(began) - buffer.Waited() }
	for _, w := range g.waiters {
		w.timer = time.AfterFunc(w.Watch.Timeout, func() {
			if !g.extend(w) {
				g.leave(w, g.progress.TimedOut(w.Watch.Timeout))
			}
		})
	}
	return slices.Clone(g.waiters)
}

// extend reports whether w has time left after all, and if so sets its timer again.
func (g *group) extend(w *waiter) bool {
	const least = 50 * time.Millisecond
	g.mu.Lock()
	defer g.mu.Unlock()
	left := w.Watch.Timeout - g.elapsed()
	if left > 0 && slices.Contains(g.waiters, w) {
		w.timer.Reset(max(left, least))
	}
	return left > 0
}

// leave answers w with err. The last waiter of a group at work stops that
// instead, and stays, so that it is answered once the work is dead.
func (g *group) leave(w *waiter, err error) {
	g.mu.Lock()
	i := slices.Index(g.waiters, w)
	leaves := i >= 0 && (g.stop == nil || len(g.waiters) > 1)
	if leaves {
		g.waiters = slices.Delete(g.waiters, i, i+1)
		w.left = true
		w.stopWaiting()
	} else if i >= 0 {
		g.stop(err)
	}
	g.mu.Unlock()
	if leaves {
		g.answer(w, question.Result{Failure: failureOf(err)})
	}
}

// finish stops the timeouts, since the source has replied. None can leave after it.
func (g *group) finish() {
	g.mu.Lock()
	defer g.mu.Unlock()
	for _, w := range g.waiters {
		w.stopWaiting()
		w.timeLeft = w.Watch.Timeout - g.elapsed()
	}
	g.waiters = nil
}

func (g *group) answer(w *waiter, result question.Result) {
	if w.Ctx.Err() != nil {
		result = question.Result{Failure: failureOf(errCancelled)}
	}
	result.Answered = g.progress.Answered()
	w.Done(w.hide(result, g.secrets()))
}

func (w *waiter) stopWaiting() {
	w.unwatch()
	if w.timer != nil {
		w.timer.Stop()
	}
}
