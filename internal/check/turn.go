package check

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"apollobar/internal/check/pace"
	"apollobar/internal/plain"
	"apollobar/internal/problem"
	"apollobar/internal/question"
	"apollobar/internal/source/body"
	"apollobar/internal/source/fetch"
)

// leastTimeToJudge saves a document that arrived in the last moment of its timeout.
const leastTimeToJudge = time.Second

var errCancelled = problem.New("cancelled", "the check was cancelled")

// look is the one visit to a source that a group shares.
type look struct {
	ctx   context.Context
	visit question.Visit
	first *waiter
	done  chan struct{}
	reply *question.Reply
	err   error
	// holders are those who may yet read the reply.
	holders sync.WaitGroup
}

// run has each of a group's questions asked, now that its turn has come.
func (c *Checker) run(g *group, shared *resources) {
	ctx, stop := context.WithCancelCause(context.Background())
	defer stop(nil)
	buffer := shared.bodies.NewBuffer(ctx)
	defer buffer.Reset()
	defer g.passSignIn()
	waiters := g.start(stop, buffer)
	if len(waiters) == 0 {
		return
	}
	first := waiters[0]
	l := &look{ctx: ctx, first: first, done: make(chan struct{}), visit: question.Visit{
		Timeout: first.Watch.Timeout, StartOnly: true, Baseline: func() question.Baseline { return first.memory(nil).Baseline },
		Agent: c.agent, Browser: first.Browser, Client: shared.client, Body: buffer, Progress: &g.progress,
	}}
	visit := &l.visit
	if r := g.revealed.Load(); r != nil {
		visit.Revealed, visit.Secrets, visit.Session, l.err = &r.question, r.secrets, r.session, r.err
	}
	for _, w := range waiters {
		if w.Started != nil {
			w.Started()
		}
		w.last = standing(w.Memory.Last, w.Watch.Question)
		visit.Timeout, visit.StartOnly = min(visit.Timeout, w.Watch.Timeout), visit.StartOnly && !w.Watch.Reads()
	}
	if !slices.ContainsFunc(waiters, func(w *waiter) bool { return w.last.Validators != first.last.Validators }) {
		visit.Validators = first.last.Validators
	}
	l.holders.Add(len(waiters))
	for _, w := range waiters {
		go (&turn{waiter: w, checker: c, group: g, look: l, letGo: sync.OnceFunc(l.holders.Done)}).ask()
	}
	// Keeping the slot until now is what bounds the number of bodies in memory.
	l.holders.Wait()
	l.reply = nil
}

// turn paces one question. Any slow part of that goes on by itself, and holds neither a slot nor the body.
type turn struct {
	*waiter
	checker *Checker
	group   *group
	look    *look
	letGo   func()
	// judged names the page, if one was.
	judged question.Answer
}

func (t *turn) ask() {
	defer t.letGo()
	t.Repeat = t.Watch.Repeat
	result, err := guarded(func() (question.Result, error) { return t.Watch.Ask(t.Ctx, t, t.Options) })
	if t.left {
		return
	}
	if err == nil {
		t.remember(&result)
	} else if failure := failureOf(err); failure.Doubt != 0 {
		result.Failure = failure
	} else {
		result = question.Result{Failure: failure, Memory: question.Memory{Baseline: result.Baseline, Likeness: t.Memory.Likeness}}
	}
	if err == nil || result.Baseline != (question.Baseline{}) {
		result.Rendered, result.NewBaseline = t.Watch.Rendered(), t.Watch.Remembers() && result.Baseline != t.Memory.Baseline
	}
	t.group.answer(t.waiter, result)
}

// Get has the first look for all.
func (t *turn) Get(get func(context.Context, *question.Visit) (*question.Reply, error)) (*question.Reply, error) {
	l := t.look
	if t.waiter == l.first {
		if l.err == nil {
			l.reply, l.err = guarded(func() (*question.Reply, error) { return get(l.ctx, &l.visit) })
		}
		t.group.passSignIn()
		t.group.finish()
		close(l.done)
	}
	if <-l.done; t.left {
		return nil, errCancelled
	}
	return l.reply, l.err
}

// Judge waits for a core.
func (t *turn) Judge(judge func(context.Context, question.Memory) (question.Result, error)) (result question.Result, err error) {
	defer t.letGo()
	pool, done := t.checker.judgements, make(chan struct{})
	if len(t.look.visit.Body.Bytes()) > body.Large {
		pool = t.checker.largeJudgements
	}
	pool.Add(pace.Task{Urgent: t.Urgent, Run: func() {
		defer close(done)
		ctx, cancel := context.WithTimeout(t.Ctx, max(t.timeLeft, leastTimeToJudge))
		defer cancel()
		result, err = guarded(func() (question.Result, error) { return judge(ctx, t.memory(t.group.secrets())) })
	}})
	<-done
	return result, err
}

// guarded turns a panic in work into its error.
func guarded[T any](work func() (T, error)) (made T, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = problem.Errorf("panic", "the check crashed (%s); this is a bug in Apollo Bar, please report it", plain.Line(plain.Redact(fmt.Sprint(cause)), 200))
		}
	}()
	return work()
}

func failureOf(err error) *question.Failure {
	const maxText = 600
	p, explained := errors.AsType[*problem.Problem](err)
	switch {
	case explained:
	case errors.Is(err, context.DeadlineExceeded):
		p = problem.Errorf("timeout", "timed out reading what came back; simplify the {select} or {jq}, or raise {timeout}")
	default:
		p = problem.New("error", "%s", plain.Redact(err.Error()))
	}
	failure := &question.Failure{Problem: &problem.Problem{Class: p.Class, Cause: plain.Line(p.Cause, maxText), Cure: plain.Line(p.Cure, maxText), Key: p.Key}}
	if e, ok := errors.AsType[*fetch.Error](err); ok {
		failure.Unreachable, failure.RetryAfter = e.Unreachable, e.RetryAfter
	} else if unsure, ok := errors.AsType[*question.Failure](err); ok {
		failure.Doubt = unsure.Doubt
	}
	return failure
}
