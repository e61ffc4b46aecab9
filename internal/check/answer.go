package check

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"apollobar/internal/check/pace"
	"apollobar/internal/plain"
	"apollobar/internal/problem"
	"apollobar/internal/question"
	"apollobar/internal/source/body"
)

// leastTimeToJudge saves a document that arrived in the last moment of its timeout.
const leastTimeToJudge = time.Second

// run does a group's work and answers each of its waiters.
func (c *Checker) run(g *group, shared *resources) {
	ctx, stop := context.WithCancelCause(context.Background())
	defer stop(nil)
	buffer := shared.bodies.NewBuffer(ctx)
	defer buffer.Reset()
	waiters := g.start(stop, buffer)
	if len(waiters) == 0 {
		return
	}
	first := waiters[0]
	visit := &question.Visit{
		Timeout: first.Watch.Timeout, StartOnly: true, Baseline: first.baseline,
		Agent: c.agent, Browser: first.Browser, Client: shared.client, Body: buffer, Progress: &g.progress, Secrets: g.secrets(),
	}
	for _, w := range waiters {
		if w.Started != nil {
			w.Started()
		}
		w.last = w.Memory.standing(&w.Watch)
		visit.Timeout, visit.StartOnly = min(visit.Timeout, w.Watch.Timeout), visit.StartOnly && !w.Watch.Reads()
	}
	if !slices.ContainsFunc(waiters, func(w *waiter) bool { return w.last.Validators != first.last.Validators }) {
		visit.Validators = first.last.Validators
	}
	reply, err := guarded(func() (*question.Reply, error) { return g.get(ctx, first, visit) })

	var judging sync.WaitGroup
	var tasks []pace.Task
	for _, w := range g.finish() {
		if err != nil {
			g.answer(w, failed(err))
		} else if result, ok := w.withoutReading(reply); ok {
			g.answer(w, result)
		} else {
			judging.Add(1)
			tasks = append(tasks, pace.Task{Urgent: w.Urgent, Run: func() {
				defer judging.Done()
				c.read(g, w, reply)
			}})
		}
	}
	if len(buffer.Bytes()) > body.Large {
		c.largeJudgements.Add(tasks...)
	} else {
		c.judgements.Add(tasks...)
	}
	// Keeping the slot until now is what bounds the number of bodies in memory.
	judging.Wait()
}

// withoutReading gives w's result if the reply shows it at a glance, or is the same as last time.
func (w *waiter) withoutReading(reply *question.Reply) (Result, bool) {
	verdict, err := guarded(func() (*question.Verdict, error) { return w.Watch.Glance(w.Ctx, reply) })
	switch {
	case err != nil:
		return failed(err), true
	case verdict != nil:
		return w.result(*verdict, nil), true
	case !reply.Unchanged && (reply.Hash == "" || reply.Hash != w.last.Page):
		return Result{}, false
	case !reply.Unchanged:
		w.last.Validators = reply.Validators
	}
	memory := w.Memory
	memory.Last = w.last
	return Result{Seen: w.last.Seen, Why: w.last.Why, Value: w.last.Value, Memory: memory}, true
}

// read has the reply judged. Any slow part of that goes on by itself, and holds neither a slot nor the body.
func (c *Checker) read(g *group, w *waiter, reply *question.Reply) {
	ctx, cancel := context.WithTimeout(w.Ctx, max(w.timeLeft, leastTimeToJudge))
	defer cancel()
	verdict, err := guarded(func() (question.Verdict, error) { return c.judge(ctx, w.Watch.Question, reply.Raw, w.baseline()) })
	version := Answer{Page: reply.Hash, Validators: reply.Validators}
	answer := func(verdict question.Verdict, err error) {
		result := w.result(verdict, err)
		if again, stands := w.Watch.Again(verdict, w.Memory.Baseline); stands && err == nil && version.Page != "" {
			version.Question, version.Judged = questionHash(&w.Watch), time.Now().Unix()
			if verdict.Found != nil && verdict.Found.Select != "" {
				version.Question = "" // it answers a narrower one
			}
			version.Seen, version.Why, version.Value = again.Seen, again.Why, again.Value
			result.Memory.Last = version
		}
		g.answer(w, result)
	}
	if later := verdict.Later; later != nil && err == nil {
		occasion := question.Occasion{Model: w.Model, Repeat: w.Watch.Repeat, Trial: w.Trial}
		go func() { answer(guarded(func() (question.Verdict, error) { return later(w.Ctx, occasion) })) }()
	} else {
		answer(verdict, err)
	}
}

// baseline loads the watch's baseline into its Memory. One from before render was
// switched is dropped, since a browser sees other text than a plain fetch does.
func (w *waiter) baseline() question.Baseline {
	switch {
	case w.Memory.Rendered != w.Watch.Render:
		w.Memory.Baseline = question.Baseline{}
	case w.Recall != nil:
		w.Memory.Baseline = w.Recall()
	}
	return w.Memory.Baseline
}

func (w *waiter) result(v question.Verdict, err error) Result {
	result := Result{Met: v.Met, Seen: v.Seen, Why: v.Why, Evidence: v.Evidence, Name: v.Name, Link: v.Link, Value: v.Value, Found: v.Found}
	if err != nil {
		if result = failed(err); v.Baseline == (question.Baseline{}) {
			return result
		}
	}
	result.Memory = Memory{Baseline: v.Baseline, Rendered: w.Watch.Render}
	result.NewBaseline = w.Watch.Remembers() && v.Baseline != w.Memory.Baseline
	return result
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
